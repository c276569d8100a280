"""Makes disguised copies of a project's methods, for `foretype similar` to find."""

from random import Random

from foretype_models.analysis.listing import Listing, Member

_EDITED_SHARE = 0.4  # of a method's simple statements


class CopyMutator:
    """Disguises methods with names and statements drawn from the same project, so that they look natural."""

    def __init__(self, methods: list[Member], random: Random) -> None:
        self._random = random
        self._names = sorted({variable.name for method in methods for variable in method.variables})
        self._statements = [method.tokens[span] for method in methods for span in statements_of(method)]

    def renamed(self, method: Member) -> list[str]:
        """The method's tokens with every local and parameter renamed."""
        old = list(dict.fromkeys(variable.name for variable in method.variables))
        taken = set(method.tokens)
        free = [name for name in self._names if name not in taken]
        free += [f"renamed{number}" for number in range(len(old) - len(free))]
        new = dict(zip(old, self._random.sample(free, len(old)), strict=True))
        uses = method.variable_uses()
        return [new[token] if at in uses else token for at, token in enumerate(method.tokens)]

    def edited(self, method: Member) -> list[str]:
        """The renamed tokens, with some statements dropped and foreign ones put before others."""
        tokens, spans = self.renamed(method), statements_of(method)
        chosen = self._random.sample(spans, max(round(_EDITED_SHARE * len(spans)), 2))
        for span in sorted(chosen, key=lambda span: -span.start):
            is_dropped = self._random.random() < 0.5
            tokens[span] = [] if is_dropped else self._random.choice(self._statements) + tokens[span]
        return tokens


def reread(tokens: list[str]) -> Member | None:
    """Parses a copy from its text, as the product would, knowing nothing of how it was made."""
    spelt = {"<string>": '""', "<char>": "'c'", "<number>": "2", "<stray>": "#"}
    members = Listing(" ".join(spelt.get(token, token) for token in tokens)).members
    return members[0] if members else None


def statements_of(method: Member) -> list[slice]:
    """The method's simple statements: those that end in a semicolon and hold no block."""
    tokens, found, start = method.tokens, [], 0
    for at, token in enumerate(tokens):
        if token in ("{", "}"):
            start = at + 1
        elif token == ";" and method.code.tokens[method.code.parent[at]] == "{":
            if method.code.parent[start] == method.code.parent[at] and at > start + 1:
                found.append(slice(start, at + 1))
            start = at + 1
    return found
