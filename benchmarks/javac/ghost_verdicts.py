"""Asks javac whether accepting a ghost text adds an error to a file."""

from benchmarks.javac.compiler import Compiler, Diagnostic, SourceFile
from benchmarks.tokens import KEYWORDS, lex

_ANY = "java.util.Objects.requireNonNull(null)"  # a value of every type
_CLOSER_OF = {"(": ")", "[": "]", "{": "}"}
_VALUES = ("this", "null", "true", "false", "class", ")", "]", "}", ";", "++", "--")
# The beginnings of the codes that are errors however a statement goes on.
_NAME_FAULTS = ("cant.deref", "cant.resolve", "doesnt.exist", "non-static", "not.def.", "report.access")


def added_error(
    compiler: Compiler, file: SourceFile, above: str, ghost: str, below: str, lost: set[int]
) -> Diagnostic | None:
    """An error of the whole file, unless on one of the `lost` lines, which are counted from its end."""
    text = above + ghost + below
    return next((it for it in compiler.errors(file, text) if text.count("\n", it.offset) not in lost), None)


def lines_with_errors(compiler: Compiler, file: SourceFile, text: str) -> set[int]:
    return {text.count("\n", it.offset) for it in compiler.errors(file, text)}


def error_in_unfinished(
    compiler: Compiler, file: SourceFile, above: str, ghost: str, below: str
) -> Diagnostic | None:
    """A statement that the user has yet to finish must parse so far, and its names must resolve."""
    ghost = ghost.removesuffix(".").removesuffix("::") or ghost  # javac reports a member at its dot
    text, own = above + ghost, range(len(above) - 1, len(above) + len(ghost))
    for error in compiler.errors(file, text + "\n"):
        is_syntax = error.code.startswith(("expected", "illegal.start", "unclosed"))
        if is_syntax and error.offset in own:
            return error
    fault = None
    for ending in _endings(text[above.rfind("\n") + 1 :]):
        errors = compiler.errors(file, text + ending + below)
        fault = next((it for it in errors if it.offset in own and it.code.startswith(_NAME_FAULTS)), None)
        if not fault:
            break
    return fault


def _endings(line: str) -> list[str]:
    """Ways to finish a statement. Its last name may be a variable's, a method's or a type's."""
    tokens, closers = lex(line), ""
    for token in tokens:
        closers = _CLOSER_OF.get(token, "") + closers.removeprefix(token)
    last = tokens[-1]
    is_value = last in _VALUES or (last not in KEYWORDS and (last[-1].isalnum() or last[-1] in "\"'_"))
    fillers = ("", f"({_ANY})", "()", ".class", " x") if is_value else (f" {_ANY}", " x", " Object()")
    return [f"{it}{closers};" for it in fillers]
