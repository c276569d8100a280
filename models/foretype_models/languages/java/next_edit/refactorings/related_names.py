"""Rules that offer to rename other declarations after a rename. Each offer that is taken is a rename too."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from foretype_models.completion.next_edit.rule import Example, Rule, Site
from foretype_models.completion.next_edit.source import Source
from foretype_models.languages.java.next_edit.refactorings.rename import Rename
from foretype_models.languages.java.next_edit.source import JavaSource, bound
from foretype_models.languages.java.types.binding import Binding
from foretype_models.text.name_forms import ACCESSOR_PREFIXES
from foretype_models.text.pieces import capitalised
from foretype_models.text.renaming import Renaming, renamed, renamings
from foretype_models.text.tokens import is_name

_EVIDENCE = 14.0


@dataclass(frozen=True)
class AccessorRename(Rule):
    """`getTitle` for `getName`, after the field `name` became `title`."""

    follows_declaration = renames_declarations = is_last_resort = True
    key: str
    field: Binding
    new: str

    def sites(self, source: Source, examples: Sequence[Example]) -> list[Site]:
        old, new = capitalised(self.field.name), capitalised(self.new)
        names = {it + old: it + new for it in ACCESSOR_PREFIXES} if source.key == self.key else {}
        found = _declarations(bound(source), names, "method")
        return [
            site
            for site, it in found
            if it.owner == self.field.owner and it.symbol and len(it.parameters) < 2
        ]


@dataclass(frozen=True)
class PieceRename(Rule):
    """Changes a word inside the names of other declarations: `testRecieveAll` after `testRecieveOne`."""

    renames_declarations = True
    renaming: Renaming
    kind: str

    def sites(self, source: Source, examples: Sequence[Example]) -> list[Site]:
        if len(examples) < 2 or examples[-1].key != source.key:
            return []
        names = {name: renamed(name, [self.renaming]) for name in filter(is_name, set(source.tokens))}
        changed = {old: new for old, new in names.items() if old != new}
        return [site for site, _ in _declarations(bound(source), changed, self.kind)]


def related_rules(rename: Rename) -> Iterator[Rule]:
    old, new = rename.target, rename.new
    if old.kind == "field":
        yield AccessorRename(rename.key, old, new)
    for renaming in renamings(old.name, new)[:1]:
        if renamed(new, [renaming]) == new:  # or it would be offered again for its own result
            yield PieceRename(renaming, old.kind)


def _declarations(source: JavaSource, names: dict[str, str], kind: str) -> Iterator[tuple[Site, Binding]]:
    """Those that are free to take a new name: no other has it, and they override nothing."""
    for at, name in enumerate(source.tokens):
        if name in names and source.binder.declares(at) and (binding := source.binder.binding(at)):
            binder, new = source.binder, names[name]
            if binding.kind == "method":
                is_free = new not in binder.members.table(binding.owner) and not binder.overridden(binding)
                is_free &= "Override" not in source.tokens[source.code.statement_start(at) : at]
            else:
                is_free = not binder.look_up(new, at)
            if binding.kind == kind and is_free:
                yield Site(source.starts[at], source.ends[at], new, _EVIDENCE), binding
