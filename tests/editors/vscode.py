"""Types into real VS Code: code-server in Chromium, with the packaged extension."""

import contextlib
import json
import os
import re
import subprocess
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import psutil
from playwright.sync_api import Locator, Page, sync_playwright
from playwright.sync_api import TimeoutError as PlaywrightTimeoutError

from editors.keystrokes import keys_of
from editors.scene import PATIENCE_SECONDS, REPOSITORY, eventually, program

VSIX = REPOSITORY / "editors" / "vscode" / "foretype.vsix"

_CALM_WORKBENCH = {
    "chat.disableAIFeatures": True,
    "editor.experimental.asyncTokenization": False,
    "editor.minimap.enabled": False,
    "editor.wordBasedSuggestions": "off",  # this list of VS Code's own takes Enter too
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "git.enabled": False,
    "security.workspace.trust.startupPrompt": "never",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}
_MACHINE_SETTINGS = (
    "foretype.model",
    "foretype.serverPath",
    "foretype.checkpoint",
    "foretype.service",
    "foretype.install.",
)
_KEYS = [
    {"key": "f6", "command": "editor.action.forceRetokenize"},
    {"key": "f7", "command": "cursorMove", "args": {"to": "down", "value": 5}},
    {"key": "f8", "command": "foretype.dismissNextEdit"},
    {"key": "f9", "command": "workbench.action.files.revert"},
    {"key": "f10", "command": "workbench.action.revertAndCloseActiveEditor"},
]
_CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
_LINES_WITHOUT_GHOST = """() => [...document.querySelectorAll(".editor-instance .view-lines > .view-line")]
  .sort((a, b) => a.offsetTop - b.offsetTop)
  .map((line) => [...line.querySelectorAll(":scope > span > span:not([class*=ghost-text])")]
    .map((piece) => piece.textContent).join(""))"""


class VSCode:
    def __init__(self, page: Page, home: Path, settings: dict[str, object]) -> None:
        self.page = page
        self._home = home
        self._settings = settings

    def type(self, text: str) -> None:
        self.page.keyboard.type(text)

    def press(self, *keys: str) -> None:
        for key in keys:
            self.page.keyboard.press(key)

    def press_vim(self, notation: str) -> None:
        names = {"<Left>": "ArrowLeft", "<Right>": "ArrowRight", "<End>": "End"}
        self.press(*[names.get(it, it) for it in keys_of(notation)])

    @contextlib.contextmanager
    def without_extensions(self, file: Path, project: Path) -> Iterator["VSCode"]:
        """A second window."""
        address, browser = urlsplit(self.page.url).netloc, self.page.context.browser
        with browser.new_page(viewport=self.page.viewport_size) as page:
            _open_window(page, address, project, file, disableExtensions="true")
            yield VSCode(page, self._home, self._settings)

    def command(self, title: str) -> None:
        row = self.page.locator(".quick-input-list .monaco-list-row", has_text=title).first
        self._search_until_shown("F1", f">{title}", row)
        row.click()

    def configure(self, changes: dict[str, object]) -> None:
        """In the machine's settings, as code-server does not watch the user's."""
        self._settings |= changes
        _write_json(self._home / "data" / "Machine" / "settings.json", self._settings)

    def open(self, name: str) -> None:
        row = self.page.locator(".quick-input-list .focused .label-name").first
        self._search_until_shown("Control+p", name, row.filter(has_text=re.compile(f"^{re.escape(name)}$")))
        self.press("Enter")
        self.page.wait_for_selector(f'.editor-instance .monaco-editor.focused[data-uri$="/{name}"]')

    def close(self) -> None:
        """Drops the changes, and waits until the editor behind it has the keys."""
        focused = ".editor-instance .monaco-editor.focused[data-uri]"
        uri = self.page.locator(focused).get_attribute("data-uri")
        self.press("F10")
        self.page.wait_for_selector(f'{focused}:not([data-uri="{uri}"])')

    def revert(self) -> None:
        self.press("F9")

    def tokenize(self) -> None:
        """VS Code neither indents nor closes brackets on a line that its tokenizer has yet to reach."""
        self.press("F6")

    def forget_edits(self) -> None:
        self.press("F8")

    def go_to_end_of(self, row: int) -> None:
        self.page.locator(".editor-instance .monaco-editor").click(position={"x": 100, "y": 5})
        self.press("Control+Home", *["F7"] * (row // 5), *["ArrowDown"] * (row % 5), "End")

    def text(self) -> str:
        """As far as it is on the screen."""
        return "\n".join(self.page.evaluate(_LINES_WITHOUT_GHOST)).replace("\xa0", " ")

    def settled_text(self) -> str:
        """The text once the keys so far are drawn."""
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        return self.text()

    def selection(self) -> str:
        return self._texts('[id="status.editor.selection"]')[0]

    def text_before_cursor(self) -> str:
        line, column = map(int, re.findall(r"\d+", self.selection()))
        *above, last = self.text().split("\n")[:line]
        return "\n".join([*above, last[: column - 1]])

    def listed(self) -> list[str]:
        return self._texts(".suggest-widget.visible .monaco-list-row .label-name", by_row=True)

    def type_until_listed(self, text: str) -> None:
        """VS Code loses the list if keys outrun an earlier word's answer; retyping a letter opens it."""

        def opened() -> bool:
            with contextlib.suppress(PlaywrightTimeoutError):
                return bool(self.page.wait_for_selector(".suggest-widget.visible", timeout=3000))
            self.press("Backspace", text[-1])
            return False

        self.type(text[:-1])
        self.press("Escape", text[-1])
        eventually(opened)

    def choose(self, label: str) -> None:
        self.press(*["ArrowDown"] * self.listed().index(label))
        eventually(self.focused, [label])
        self.press("Enter")

    def focused(self) -> list[str]:
        return self._texts(".suggest-widget.visible .focused .label-name")

    def ghost(self) -> str:
        first = "".join(self._texts(".view-lines .ghost-text-decoration, .ghost-text-decoration-preview"))
        return "\n".join([first, *self._texts(".suggest-preview-text .view-line")])

    def next_edit(self) -> list[str]:
        """The text that the extension's decorations add."""
        spans = self.page.locator('.editor-instance .view-line [class*="TextEditorDecorationType"]')
        added = spans.evaluate_all("(nodes) => nodes.map((it) => getComputedStyle(it, '::after').content)")
        return [json.loads(it).replace("\xa0", " ") for it in added if it.startswith('"')]

    def status(self) -> str:
        return "".join(self._texts('.statusbar-item[id="foretype.foretype.status"]')).strip()

    def status_details(self) -> str:
        item = self.page.locator('.statusbar-item[id="foretype.foretype.status"]')
        return item.get_attribute("aria-label") or ""

    def notifications(self) -> str:
        return "\n".join(self._texts(".notification-list-item-message"))

    def _search_until_shown(self, key: str, query: str, row: Locator) -> None:
        """A picker that is open misses the commands that arrive later, and a starting window may close it."""

        def shown() -> bool:
            self.press(key)
            with contextlib.suppress(PlaywrightTimeoutError):
                self.page.locator(".quick-input-box input").fill(query, timeout=5000)
                row.wait_for(timeout=10_000)
                return True
            self.press("Escape")
            return False

        eventually(shown)

    def _texts(self, selector: str, by_row: bool = False) -> list[str]:
        # A list reuses its rows, so their order in the page is not their order on the screen.
        top = "(node) => node.getBoundingClientRect().top"
        ordered = f"nodes.sort((a, b) => ({top})(a) - ({top})(b))" if by_row else "nodes"
        texts = self.page.locator(selector).evaluate_all(f"(nodes) => {ordered}.map((it) => it.textContent)")
        return [text.replace("\xa0", " ") for text in texts]


@contextlib.contextmanager
def vscode(
    home: Path,
    project: Path,
    file: Path,
    settings: dict[str, object],
    *,
    trusted: bool = True,
    size: tuple[int, int] = (1100, 900),
    scale: int = 1,
    more_extensions: Sequence[Path] = (),
) -> Iterator[VSCode]:
    """VS Code sees no `foretype` on its PATH, nor the user's home: `settings` say where the server is."""
    assert VSIX.exists(), "build the extension first, with editors/vscode/package.sh"
    of_machine = {name: value for name, value in settings.items() if name.startswith(_MACHINE_SETTINGS)}
    _write_json(home / "data" / "Machine" / "settings.json", of_machine)
    _write_json(home / "data" / "User" / "settings.json", _CALM_WORKBENCH | settings)
    _write_json(home / "data" / "User" / "keybindings.json", _KEYS)
    command = [program("code-server"), "--user-data-dir", home / "data", "--config", home / "config.yaml"]
    command += ["--extensions-dir", home / "extensions"]
    folders = [it for it in os.get_exec_path() if not (Path(it) / "foretype").exists()]
    environment = os.environ | {
        "EXTENSIONS_GALLERY": "{}",
        "FORETYPE_STATE_DIR": str(home / "learned"),
        "HOME": str(home),
        "PATH": os.pathsep.join(folders),
    }
    installs = [f"--install-extension={it}" for it in (VSIX, *more_extensions)]
    subprocess.run([*command, *installs], env=environment, check=True, stdout=subprocess.DEVNULL)
    command += ["--auth=none", "--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check"]
    command += ["--disable-workspace-trust"] if trusted else []

    with _serving(command, environment, home / "code-server.log") as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"), args=_CHROMIUM_FLAGS)
        page = browser.new_page(viewport={"width": size[0], "height": size[1]}, device_scale_factor=scale)
        _open_window(page, address, project, file)
        yield VSCode(page, home, of_machine)
        browser.close()


def packaged(folder: Path, vsix: Path) -> Path:
    """Packs an extension that needs no building."""
    with zipfile.ZipFile(vsix, "w") as archive:
        for file in folder.iterdir():
            archive.write(file, f"extension/{file.name}")
    return vsix


def _open_window(page: Page, address: str, project: Path, file: Path, **options: str) -> None:
    page.set_default_timeout(1000 * PATIENCE_SECONDS)
    payload = json.dumps([["openFile", f"vscode-remote://{address}{file}"], *options.items()])
    page.goto(f"http://{address}/?{urlencode({'folder': project, 'payload': payload})}", wait_until="commit")
    page.wait_for_selector(
        ".editor-instance .view-line", timeout=3000 * PATIENCE_SECONDS
    )  # by far the slowest


def _write_json(file: Path, value: object) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(value))


@contextlib.contextmanager
def _serving(command: list[str | Path], environment: dict[str, str], log: Path) -> Iterator[str]:
    def listening() -> re.Match[str] | None:
        return re.search(r"listening on http://([\d.:]+)/", log.read_text())

    with log.open("w") as output:
        server = psutil.Popen(command, env=environment, stdout=output, stderr=subprocess.STDOUT)
    try:
        eventually(lambda: bool(listening()) or log.read_text())
        yield listening()[1]
    finally:
        # code-server would keep the extensions running for hours, in case the browser comes back.
        for process in [server, *server.children(recursive=True)]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        server.wait()
