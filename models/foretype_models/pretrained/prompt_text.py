"""A prompt's text as any model is to read it."""

from foretype_models.pretrained.drafter import TextPrompt


def plain(text: str) -> str:
    """With LF for a line break, and no BOM or lone surrogate."""
    return text.replace("\r\n", "\n").replace("\ufeff", "").encode(errors="replace").decode()


def plain_prompt(prompt: TextPrompt) -> TextPrompt:
    context, after, heading = (plain(whole_lines(it)) for it in prompt[:-1])
    return TextPrompt(context, after, heading, plain(prompt.before))


def whole_lines(text: str) -> str:
    return text if not text or text.endswith("\n") else text + "\n"
