"""Records the README's animation. From the repository's root: PYTHONPATH=tests python -m editors.recording

It writes three files in VS Code with the smaller pretrained model, pressing Tab whenever that gives the right
text, and then renames a method.
"""

import io
import os
import re
import tempfile
import time
from pathlib import Path

from PIL import Image

from editors.scene import REPOSITORY, SETTINGS, eventually, program
from editors.vscode import VSCode, vscode
from foretype_server.hosting.child.preparing import prepare
from foretype_server.hosting.machine import SMALLER

ANIMATION = REPOSITORY / "docs" / "images" / "vscode.gif"
FILES = {
    "Book.java": """\
package library;

public class Book {
    private final String title;
    private final String author;

    public Book(String title, String author) {
        this.title = title;
        this.author = author;
    }

    public String getTitle() {
        return title;
    }

    public String getAuthor() {
        return author;
    }
}
""",
    "BookController.java": """\
package library;

public class BookController {
    @PostMapping("/books")
    public Book add(String title, String author) {
        return new Book(title, author);
    }
}
""",
    "BookTest.java": """\
package library;

class BookTest {
    @Test
    void keepsTitle() {
        Book book = new Book("Emma", "Austen");
        assertEquals("Emma", book.getTitle());
    }

    @Test
    void keepsAuthor() {
        Book book = new Book("Emma", "Austen");
        assertEquals("Austen", book.getAuthor());
    }
}
""",
}
APPEARANCE = {
    "breadcrumbs.enabled": False,
    "editor.cursorBlinking": "solid",
    "editor.fontSize": 14,
    "editor.lightbulb.enabled": "off",
    "editor.stickyScroll.enabled": False,
    "foretype.topK": 5,
    "window.commandCenter": False,
    "workbench.activityBar.location": "hidden",
    "workbench.colorTheme": "Dark Modern",
}
# What is typed between two looks at the screen: line breaks, a word's rest, or on to a word's first letter.
KEYS = re.compile(r"\n\s*|(?<=\w)\w+|[^\w\n(.]*[\w(.]?")
PAUSE_SECONDS = 0.7  # for suggestions to show


def without_spaces_and_closers(text: str) -> str:
    """The editor supplies both, so ghost text is shown without some of them."""
    return re.sub(r'[\s)}"]', "", text)


class Recorder:
    def __init__(self, editor: VSCode) -> None:
        self.editor = editor
        self.frames: list[Image.Image] = []
        self.durations: list[int] = []

    def frame(self, milliseconds: int) -> None:
        self.frames.append(
            Image.open(io.BytesIO(self.editor.page.screenshot(caret="initial"))).convert("RGB")
        )
        self.durations.append(milliseconds)

    def write(self, text: str) -> None:
        editor, at = self.editor, 0
        while text[at:].strip():
            time.sleep(PAUSE_SECONDS)
            self.frame(110)
            if offered := self.right_offer(text, at):
                self.durations[-1] = 250 + 10 * len(offered)
                editor.press("Tab")
                time.sleep(PAUSE_SECONDS)
                written = re.sub(r"\s", "", editor.text_before_cursor())
                at = re.match("".join(rf"\s*{re.escape(it)}" for it in written), text).end()
                continue
            keys = KEYS.match(text, at)
            at += len(keys[0])
            if not keys[0].startswith("\n"):
                editor.type(keys[0])
            elif text[at] == "}":
                editor.press("Escape", "ArrowDown", "End")
                at += 1
            else:
                editor.press("Escape", *["Enter"] * keys[0].count("\n"))
        assert editor.text().split() == text.split(), editor.text()
        self.frame(900)

    def right_offer(self, text: str, at: int) -> str:
        """What Tab would insert at this place of the text, if that is right."""
        if ghost := without_spaces_and_closers(self.editor.ghost()):
            return ghost if without_spaces_and_closers(text[at:]).startswith(ghost) else ""
        typed, rest = re.search(r"\w*\Z", text[:at])[0], re.match(r"\w*", text[at:])[0]
        return rest if self.editor.focused() == [typed + rest] else ""

    def rename_getter(self) -> None:
        editor = self.editor
        editor.go_to_end_of(FILES["Book.java"].partition("getAuthor")[0].count("\n"))
        editor.press(*["ArrowLeft"] * len("() {"))
        self.frame(600)
        editor.type("Name")
        eventually(lambda: bool(editor.next_edit()))
        self.frame(2200)
        editor.press("Tab")
        eventually(lambda: "book.getAuthorName()" in editor.text())
        self.frame(2200)

    def save(self, path: Path) -> None:
        palette = self.frames[len(self.frames) // 4].quantize(64)
        first, *others = (it.quantize(palette=palette, dither=Image.Dither.NONE) for it in self.frames)
        first.save(path, save_all=True, append_images=others, duration=self.durations, loop=0, optimize=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        project, package = home / "library", home / "library" / "src" / "library"
        package.mkdir(parents=True)
        for name in FILES:
            (package / name).touch()
        os.environ.setdefault("FORETYPE_CACHE_DIR", str(home / "cache"))  # VS Code has a home of its own
        prepare(SMALLER, may_fetch=True, report=lambda _: None)
        settings = APPEARANCE | {f"foretype.{name}": value for name, value in SETTINGS.items()}
        settings |= {"foretype.serverPath": program("foretype"), "foretype.model": SMALLER.name}
        with vscode(home, project, package / "Book.java", settings, size=(760, 520)) as editor:
            editor.press("Control+b")
            eventually(editor.status, "Foretype: paused")
            eventually(lambda: f"{SMALLER.name}, ready" in editor.status_details())
            eventually(lambda: "Foretype is running" in editor.notifications())
            editor.command("Notifications: Clear All Notifications")
            recorder = Recorder(editor)
            for name, text in FILES.items():
                editor.open(name)
                recorder.write(text)
                editor.press("Control+s")
            editor.open("Book.java")
            recorder.rename_getter()
        recorder.save(ANIMATION)


if __name__ == "__main__":
    main()
