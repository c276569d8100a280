import json


def test_literals_that_repeat_are_trusted(tmp_path, train):
    for number in range(6):
        lines = "".join(f'log("step {number}"); put("once {number} {line}");\n' for line in range(6))
        (tmp_path / f"A{number}.java").write_text(f"class A{number} {{ void f() {{\n{lines}}} }}")
    weights = json.loads(train("literals", tmp_path).stdout)
    assert weights["uses after the same word"] > 0 and weights["new: used once after the same word"] > 0
