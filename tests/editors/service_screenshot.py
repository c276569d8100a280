"""Retakes docs/images/service.png. Given a folder, it writes every look of the page there as well."""

import os
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from editors.scene import REPEATED_LINE, REPOSITORY, SOURCE, program, write_project
from support.samples import java_class
from support.samples import write_project as write_samples
from support.service import Service, SocketClient


def type_and_accept(editor: SocketClient, file: Path, text: str) -> None:
    """At each word of the last lines, takes what is offered if it is right."""
    for offset in range(len(text) - 330, len(text) - 10):
        if text[offset].isalpha() and not text[offset - 1].isalnum():
            typed, rest = text[:offset] + "¦", text[offset:]
            at = editor.open(file.as_uri(), typed)
            where = {"textDocument": {"uri": file.as_uri()}, "position": at}
            ghosts = editor.request("textDocument/inlineCompletion", **where)
            for item in editor.items_at(file.as_uri(), at)[:1] + ghosts:
                if rest.startswith(item.get("label") or item["insertText"]):
                    editor.request("workspace/executeCommand", **item["command"])


def main() -> None:
    os.environ.setdefault("FORETYPE_MODEL", "off")
    with tempfile.TemporaryDirectory(prefix="") as scratch, Service(Path(scratch) / "state") as service:
        shop, depot = Path(scratch).resolve() / "shop", Path(scratch).resolve() / "depot"
        write_project(shop)
        write_samples(depot, 40)
        with SocketClient(service) as first, SocketClient(service) as second, sync_playwright() as playwright:
            first.initialize([shop], {"learn": False}).wait_until_indexed()
            second.initialize([depot]).wait_until_indexed()
            type_and_accept(second, depot / "New.java", java_class("New"))
            page = playwright.chromium.launch(executable_path=program("chromium")).new_page()
            page.set_default_timeout(180_000)
            page.set_viewport_size({"width": 1100, "height": 700})
            page.goto(service.greeting.split()[-1])
            page.select_option("#project", str(shop))
            code = SOURCE.partition("¦")[0].replace(f"        {REPEATED_LINE}\n", "", 5)
            page.fill("#code", code + "ledger.")
            page.click("summary:has-text('record')")
            page.screenshot(path=REPOSITORY / "docs" / "images" / "service.png", full_page=True)
            for folder in sys.argv[1:]:
                for scheme, width in (("dark", 1100), ("dark", 380), ("light", 380)):
                    page.emulate_media(color_scheme=scheme)
                    page.set_viewport_size({"width": width, "height": 700})
                    page.wait_for_timeout(3000)
                    page.screenshot(path=Path(folder) / f"{scheme}-{width}.png", full_page=True)


if __name__ == "__main__":
    main()
