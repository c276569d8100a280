"""The text after the cursor, which ghost text must neither double nor damage."""

from dataclasses import dataclass

from foretype_models.completion.ghost.decoding import DecodedToken
from foretype_models.experts.context import CompletionContext
from foretype_models.text.lexer import OPERATORS, START, end_of_line, lex
from foretype_models.text.spacing import TYPE_NAME, kind_of

_CLOSER_OF = {"(": ")", "[": "]", "{": "}", "<": ">"}
_CLOSERS = (")", "]", "}", ">", ";", ",", "{")
_ENDINGS = (")", "]", "}", ";", "{")
_GOES_ON = frozenset(OPERATORS) - {"}", "@", "++", "--"}  # on a later line, these continue the statement


@dataclass(frozen=True)
class Ahead:
    closers: list[str]  # on the cursor's line, before any comment: ghost text may replace them with its own
    blocker: str  # the next token after those, if the statement goes on where ghost text cannot reach
    previous: str

    @staticmethod
    def of(context: CompletionContext) -> "Ahead | None":
        """None if code follows on the line, since a continuation would collide with it."""
        text, offset = context.query.text, context.cursor.offset
        rest = text[offset : end_of_line(text, offset)]
        on_the_line = lex(rest)
        if any(token not in _CLOSERS for token in on_the_line):
            return None
        closers = lex(rest.partition("/")[0])
        later = context.below[len(closers) :][:1] if closers[-1:] not in ([";"], ["{"]) else []
        is_hidden = closers != on_the_line
        blocker = later[0] if later and (later[0] in _GOES_ON or is_hidden) else ""
        return Ahead(closers, blocker, context.above[-1] if context.above else START)

    def fit(self, steps: list[DecodedToken]) -> tuple[list[DecodedToken], int]:
        """The longest start of `steps` that can stand here, and how many of the closers it repeats.

        While closers wait, a bracket that the ghost text opens and does not close would capture one of them.
        """
        if not self.closers and not self.blocker:
            return steps, 0
        opened: list[str] = []
        repeated, previous = 0, self.previous
        fitting: tuple[list[DecodedToken], int] = [], 0
        for length, step in enumerate(steps, 1):
            token, is_waited_on = step.token, repeated < len(self.closers) or bool(self.blocker)
            if not opened and self.closers[repeated : repeated + 1] == [token]:
                repeated += 1
            elif opened and token == opened[-1]:
                opened.pop()
            elif (token in _ENDINGS and (opened or is_waited_on)) or (token == self.blocker and not opened):
                break
            elif token in _CLOSER_OF and (token != "<" or kind_of(previous) == TYPE_NAME):
                opened.append(_CLOSER_OF[token])
            if not opened or not is_waited_on:
                fitting = steps[:length], repeated
            previous = token
        return fitting
