"""Java, the language that has every service."""

from foretype_models.languages.java import lexer
from foretype_models.languages.java.checking.checker import JavaChecker
from foretype_models.languages.java.completion.items import JavaListMaker
from foretype_models.languages.java.context import JavaBinder
from foretype_models.languages.java.experts.registry import JavaExperts
from foretype_models.languages.java.experts.series import JavaParallelCode
from foretype_models.languages.java.imports.edits import JavaImporter
from foretype_models.languages.java.indexer import JavaIndexer
from foretype_models.languages.java.next_edit.edit_rules import JavaEditRules
from foretype_models.languages.java.quoting import without_doubtful_quoting
from foretype_models.text.language import Language


class Java(Language):
    name, suffixes, editor_ids = "Java", (".java",), ("java",)
    statement_ends = (";", "{", "}")
    scan = staticmethod(lexer.scan)
    is_open = staticmethod(lexer.is_open)
    services = (
        JavaIndexer(),
        JavaBinder(),
        JavaExperts(),
        JavaParallelCode(),
        JavaListMaker(),
        JavaChecker(),
        JavaImporter(),
        JavaEditRules(),
    )

    def comment(self, line: str) -> str:
        return f"// {line}"

    def redacted(self, text: str) -> str:
        sound = without_doubtful_quoting(text)  # which may cut off the end of the text
        return lexer.redacted(sound) + "\n" * (text.count("\n") - sound.count("\n"))


JAVA = Java()
