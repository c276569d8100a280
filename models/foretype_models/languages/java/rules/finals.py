"""Says whether an assignment would give a final variable a second value."""

from foretype_models.languages.java.syntax.blocks import Blocks
from foretype_models.languages.java.syntax.code import Code
from foretype_models.languages.java.syntax.declarations import Symbol
from foretype_models.languages.java.types.names import Names
from foretype_models.text.brackets import ROOT


def assigns_a_final(names: Names, target: int, above: list[str], below: list[str]) -> bool:
    """`target` is the position of the name assigned. `above` ends with it, and leaves no statement out."""
    code, binding = names.code, names.binding(target)
    if not binding or not binding.certain or names.declares(target):
        return False
    if binding.kind != "field":
        if binding.at is None or binding.kind not in ("local", "parameter"):
            return False
        if _is_captured(names.blocks, binding.at, target):
            return True
        start = code.after_last((";", "}", ","), binding.at)
        has_value = binding.kind == "parameter" or code.tokens[binding.at + 1] in ("=", ":")
        return has_value and "final" in code.tokens[start : code.past_modifiers(start)]
    if not (binding.symbol and binding.symbol.final):
        return False
    is_own = binding.owner == names.environment.owner(target).qualified_name
    if not is_own or not _may_initialise(names, target, binding.symbol):
        return True
    spellings = [["this", ".", binding.name], [binding.name]][
        : 1 + (names.look_up(binding.name, target) == binding)
    ]
    return _has_another_value(Blocks(Code([*above, ";", *below]), ""), len(above), spellings)


def _is_captured(blocks: Blocks, declared: int, use: int) -> bool:
    """Whether a local is used in a lambda or an inner class, for which it must be effectively final."""
    code, function = blocks.code, blocks.function_around(use)
    if function is None:
        return False
    if code.tokens[function] == "->":
        return declared < code.opener.get(function - 1, function - 1)
    return declared < code.parent[function] and bool(blocks.anonymous_base(code.parent[function]))


def _may_initialise(names: Names, target: int, field: Symbol) -> bool:
    """Whether this is a plain assignment in a constructor or an initialiser that may make it."""
    code, blocks, owner = names.code, names.blocks, names.environment.owner(target)
    body = next((it for it in blocks.around(target) if blocks.role(it) in ("method", "lambda")), None)
    is_plain = code.tokens[target - 1] != "." or (code.tokens[target - 2] == "this" and not field.static)
    if body is None or blocks.role(body) == "lambda" or not is_plain or code.tokens[target + 1] != "=":
        return False
    header = blocks.header(body)
    if field.static or (header and header.result):
        return code.tokens[body - 1] == "static"
    if owner.kind != "record":
        return True
    components = [it for it in owner.members if it.kind == "field" and not it.static]
    return header is not None and len(code.items(header.parameters)) == len(components)


def _has_another_value(blocks: Blocks, at: int, spellings: list[list[str]]) -> bool:
    """Whether its declaration, `this(…)`, or a statement of a block around a position assigns the field."""
    code, tokens = blocks.code, blocks.code.tokens
    for opener in (*blocks.around(at), ROOT):
        is_type = blocks.role(opener) == "type"
        for each in code.level(opener + 1, code.closer[opener]):
            if tokens[each] == "=" and tokens[each - 1] == spellings[0][-1]:
                if is_type or tokens[code.statement_start(each) : each] in spellings:
                    return True
            elif tokens[each] == "(" and tokens[each - 1] == "this":
                return True
        if is_type:
            break
    return False
