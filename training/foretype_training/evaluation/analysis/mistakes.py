"""Seeds one wrong token in each of a file's hunks."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from random import Random

from foretype_models.analysis.listing import LINE_END, Listing
from foretype_models.analysis.slots import Slot, slots_of
from foretype_models.languages.java.lexer import lex
from foretype_models.text.brackets import depths
from foretype_models.text.tokens import is_name

KINDS = ("variable of the same type", "any variable", "method", "operator", "constant")
HUNK_LINES = 20
_MOST_HUNKS = 6  # of one file, so that a long one does not decide the result
_MOST_SEEDED_SHARE = 0.5  # of the files


@dataclass(frozen=True)
class Mistake:
    kind: str
    at: int  # the token's index
    right: str
    wrong: str
    line: int
    hunk: list[int]  # the lines among which it is to be found


class MistakeSeeder:
    def __init__(self, files: Iterable[list[str]], random: Random) -> None:
        self._random = random
        self._seeded = dict.fromkeys(KINDS, 0)
        self._methods: dict[tuple[str, int], set[str]] = {}
        for tokens in files:
            for at, token in enumerate(tokens):
                if call := _call_at(tokens, at):
                    self._methods.setdefault(call, set()).add(token)

    def seed(self, text: str) -> tuple[str, list[Mistake]]:
        """Returns the text with a mistake in each hunk, of the rarest kind so far that fits there."""
        listing, random = Listing(text), self._random
        slots = list(slots_of(listing))
        code = sorted({int(listing.lines[slot.at]) for slot in slots})
        hunks = [
            code[start : start + HUNK_LINES] for start in range(0, len(code) - HUNK_LINES + 1, HUNK_LINES)
        ]
        first = random.randint(0, max(len(hunks) - _MOST_HUNKS, 0))
        lines, mistakes = LINE_END.split(text), []
        for hunk in hunks[first : first + _MOST_HUNKS]:
            options: dict[str, list[tuple[int, list[str]]]] = {}
            for slot in slots:
                if hunk[0] <= listing.lines[slot.at] <= hunk[-1]:
                    for kind, words in self._wrong_words(listing.tokens, slot).items():
                        if words:
                            options.setdefault(kind, []).append((slot.at, words))
            if not options:
                continue
            kind = min(options, key=self._seeded.__getitem__)
            self._seeded[kind] += 1
            at, words = random.choice(options[kind])
            line, column = int(listing.lines[at]), int(listing.columns[at]) - 1
            right, wrong, old = listing.tokens[at], random.choice(words), lines[line - 1]
            lines[line - 1] = f"{old[:column]} {wrong} {old[column + len(right) :]}"
            mistakes.append(Mistake(kind, at, right, wrong, line, hunk))
        return "\n".join(lines), mistakes

    def _wrong_words(self, tokens: list[str], slot: Slot) -> dict[str, list[str]]:
        if slot.kind == "variable":
            return {KINDS[0]: sorted(slot.same_type), KINDS[1]: slot.alternatives}
        if slot.kind != "member":
            return {slot.kind: slot.alternatives}
        call = _call_at(tokens, slot.at)
        return {"method": sorted(self._methods.get(call, set()) - {tokens[slot.at]}) if call else []}


def seed_project(
    texts: Mapping[str, str], count: int, random: Random
) -> tuple[dict[str, tuple[str, list[Mistake]]], dict[str, list[str]]]:
    """The seeded files' texts and mistakes, and the tokens of all other files."""
    files = {key: lex(text) for key, text in texts.items()}
    seeder, seeded = MistakeSeeder(files.values(), random), dict[str, tuple[str, list[Mistake]]]()
    for key in random.sample(sorted(texts), len(texts)):
        if count <= 0 or len(seeded) + 1 > _MOST_SEEDED_SHARE * len(texts):
            break
        text, mistakes = seeder.seed(texts[key])
        if mistakes:
            seeded[key] = text, mistakes[:count]
            count -= len(mistakes)
    return seeded, {key: tokens for key, tokens in files.items() if key not in seeded}


def _call_at(tokens: list[str], at: int) -> tuple[str, int] | None:
    """The receiver's name and the number of arguments, which a swapped method must share."""
    if at < 2 or tokens[at - 1] != "." or tokens[at + 1 : at + 2] != ["("] or not is_name(tokens[at - 2]):
        return None
    commas = 0
    for length, (token, depth) in enumerate(depths(tokens[at + 1 : at + 200])):
        commas += token == "," and depth == 1
        if not depth:
            return tokens[at - 2], commas + (length > 1)
    return None
