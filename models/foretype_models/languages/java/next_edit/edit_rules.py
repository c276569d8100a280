"""Makes rules of an edit in Java: the refactorings that it begins, and rewrites that keep their bindings."""

from foretype_models.completion.next_edit.edit_rules import Circumstances, EditRules
from foretype_models.completion.next_edit.history import MAX_FILE_LENGTH
from foretype_models.completion.next_edit.rewrites.rewrite import rewrite_rules
from foretype_models.completion.next_edit.rule import Example, Rule, TokenChange
from foretype_models.completion.next_edit.source import Source
from foretype_models.languages.java.indexer import types_of
from foretype_models.languages.java.next_edit.bindings import BindingCheck
from foretype_models.languages.java.next_edit.refactorings.detection import refactorings_of
from foretype_models.languages.java.next_edit.refactorings.refactoring import Refactoring
from foretype_models.languages.java.next_edit.refactorings.related_names import related_rules
from foretype_models.languages.java.next_edit.refactorings.rename import Rename
from foretype_models.languages.java.next_edit.source import JavaChange, JavaSource, bound
from foretype_models.languages.java.syntax.code import simple_name
from foretype_models.languages.names.field_rename import FieldRename
from foretype_models.languages.names.index import Owner
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_models.text.language import Language


class JavaEditRules(EditRules):
    longest_file = MAX_FILE_LENGTH

    def open(self, key: str, language: Language) -> JavaSource:
        return JavaSource(key, "", language)

    def version(self, last: Source, text: str, snapshot: ProjectSnapshot) -> JavaSource:
        last, index = bound(last), types_of(snapshot)
        return last if (text, index) == (last.text, last.index) else last.with_text(text, index)

    def rules_of(self, change: TokenChange, circumstances: Circumstances) -> dict[Rule, Example]:
        snapshot, typed_lines, is_alone, live = circumstances
        known = {it.identity: it for it in live if isinstance(it, Refactoring)}
        begun = refactorings_of(JavaChange.of(change), typed_lines, is_alone)
        found = [known.get(it.identity, it) for it in begun]
        renames = [it for it in found if isinstance(it, Rename)]
        related = [rule for it in renames for rule in (*related_rules(it), *_foreign_rules(it, snapshot))]
        shown: dict[Rule, Example] = dict.fromkeys([*found, *related], Example(change.after.key))
        # A rename says nothing of others of that name.
        if renames and _changes_one_name(change):
            return shown
        # One changed declaration leads to its uses. It takes two to lead to other declarations.
        return shown | dict(rewrite_rules(change, BindingCheck, least_examples=2 if found else 1))


def _foreign_rules(rename: Rename, snapshot: ProjectSnapshot) -> list[Rule]:
    """For a field's uses in other languages."""
    old = rename.target
    if old.kind != "field" or (old.symbol and old.symbol.static):
        return []
    rule = FieldRename.of(Owner(rename.key, simple_name(old.owner)), old.name, rename.new, snapshot)
    return [rule] if rule else []


def _changes_one_name(change: TokenChange) -> bool:
    before, after, start, old_end, new_end = change
    pairs = zip(before.spellings(start, old_end), after.spellings(start, new_end), strict=False)
    return old_end == new_end and len({it for it in pairs if it[0] != it[1]}) == 1
