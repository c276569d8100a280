"""The tokens near one place of a text, so that a large file costs no more than a small one."""

from foretype_models.text.language import Language
from foretype_models.text.token_buffer import TokenBuffer

_STEP, _STEPS = 16_384, 3  # the window's ends move by so many characters, and lie so many steps away


class TokenWindow(TokenBuffer):
    """For a plain language, whose scanner can start anywhere. Offsets are those of the whole text."""

    def __init__(self, language: Language) -> None:
        super().__init__(language)
        self._inside, self._offset = TokenBuffer(language), 0

    def update(self, text: str) -> None:
        self.update_around(text, self._offset)

    def update_around(self, text: str, offset: int) -> None:
        # The end is measured from the text's, so that typing moves neither.
        start, left_out = (max(it // _STEP - _STEPS, 0) * _STEP for it in (offset, len(text) - offset))
        inside = self._inside
        inside.update(text[start : len(text) - left_out])
        self.text, self.tokens, self._offset = text, inside.tokens, offset
        self.starts, self.ends = inside.starts + start, inside.ends + start
