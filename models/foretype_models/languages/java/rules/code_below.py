"""Reads what the code after the cursor says about the word at it."""

from foretype_models.languages.java.syntax.declarations import TypeRef
from foretype_models.languages.java.types.conversions import element_of
from foretype_models.languages.java.types.environment import Environment
from foretype_models.languages.java.types.expectations import TypeInference
from foretype_models.text.brackets import depths
from foretype_models.text.tokens import is_name

_LONGEST_SWITCH, _LONGEST_VALUE = 2000, 80  # tokens


def labels_in(tokens: list[str]) -> set[str]:
    """The simple names of the constants and types that part of a switch matches without a guard."""
    found, arguments = set[str](), 0
    label: list[str] | None = None
    for token, depth in depths(tokens[:_LONGEST_SWITCH]):
        if depth < 0:
            break
        if depth:
            continue
        if token == "case":
            label, arguments = [], 0
        elif label is None:
            continue
        elif token in ("->", ":", "when"):
            found.update(label if token != "when" else ())
            label = None
        elif token in ("<", ">"):
            arguments += 1 if token == "<" else -1
        elif not arguments and token == ".":  # a qualifier is not what is matched
            del label[-1:]
        elif not arguments and is_name(token):
            label.append(token)
    return found


def initial_type(inference: TypeInference, below: list[str]) -> TypeRef | None:
    """The type of a variable's first value, where the cursor is at the variable's own type."""
    if len(below) < 3 or not is_name(below[0]) or below[1] not in ("=", ":"):
        return None
    code = inference.code
    for end, (token, depth) in enumerate(depths(below[:_LONGEST_VALUE])):
        if depth < 0 or (not depth and token == ";"):
            tokens = [*code.tokens[: code.end], "Object", *below[: end + 1]]
            whole = TypeInference(Environment(inference.members, inference.environment.owner(0), tokens))
            value = whole.between(code.end + 3, len(tokens) - 1)
            if not value or value.form != "value":
                return None
            return element_of(inference.resolver, value.type) if below[1] == ":" else value.type
    return None
