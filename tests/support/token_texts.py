"""Seeded texts for the papers' models. They use only `random.random`, whose sequence Python keeps stable."""

import random


def skewed(chance, items):
    return items[int(len(items) * chance.random() ** 3)]


def token_lines(seed, lines):
    """Each word mostly follows from the two before it, and some words are rare."""
    chance, rows = random.Random(seed), []
    for _ in range(lines):
        row = [skewed(chance, range(40))]
        for _ in range(int(12 * chance.random())):
            follows = (sum(row[-2:]) + skewed(chance, range(3))) % 40
            row.append(follows if chance.random() < 0.9 else int(3000 ** chance.random()))
        rows.append(" ".join(f"w{word}" for word in row))
    return "\n".join(rows) + "\n"


def java_file(seed, methods=6):
    chance = random.Random(seed)
    names = [skewed(chance, [f"value{number}" for number in range(60)]) for _ in range(4)]
    statements = [
        "System.out.println({0});",
        "int {0} = {1} + 1;",
        "if ({0} > {1}) {{\n      return;\n    }}",
        "try {{\n      send({0}, {1});\n    }}\n    finally {{\n      close();\n    }}",
    ]
    text = f"class Shop{seed} {{\n"
    for _ in range(methods):
        text += f"  @Override\n  void {skewed(chance, ['run', 'open', 'stop'])}(int {names[0]}) {{\n"
        for _ in range(3):
            text += f"    {skewed(chance, statements).format(skewed(chance, names), skewed(chance, names))}\n"
        text += "  }\n"
    return text + "}\n"


def java_projects(folder, projects=3, files=8):
    for project in range(projects):
        (folder / f"project{project}").mkdir()
        for seed in range(100 * project, 100 * project + files):
            (folder / f"project{project}" / f"Shop{seed}.java").write_text(java_file(seed))
    return [folder / f"project{project}" for project in range(projects)]
