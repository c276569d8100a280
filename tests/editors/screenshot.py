"""Takes the README's picture. From the repository's root: PYTHONPATH=tests python -m editors.screenshot"""

import tempfile
from pathlib import Path

from editors.scene import REPOSITORY, eventually, program
from editors.vscode import vscode

PICTURE = REPOSITORY / "docs" / "images" / "vscode.png"
SOURCE = """\
package shop;

public final class Shipment {
    private final String carrier;
    private final String recipient;
    private final String trackingCode;

    public Shipment(String carrier, String recipient, String trackingCode) {
        this.carrier = carrier;
        this.recipient = recipient;
        ¦
    }
}
"""
TYPED = "this."
APPEARANCE = {
    "breadcrumbs.enabled": False,
    "editor.fontSize": 15,
    "editor.lightbulb.enabled": "off",
    "foretype.topK": 5,  # a longer list would open upwards and cover the code
    "window.commandCenter": False,
    "workbench.activityBar.location": "hidden",
    "workbench.colorTheme": "Dark Modern",
}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        file = home / "shop" / "Shipment.java"
        file.parent.mkdir()
        file.write_text(SOURCE.replace("¦", ""))
        settings = APPEARANCE | {"foretype.serverPath": program("foretype")}
        with vscode(home, file.parent, file, settings, size=(860, 500), scale=2) as editor:
            editor.press("Control+b")
            eventually(editor.status, "Foretype: ready")
            editor.go_to_end_of(SOURCE[: SOURCE.index("¦")].count("\n"))
            editor.type_until_listed(TYPED)
            eventually(lambda: bool(editor.listed() and editor.ghost()))
            eventually(editor.status, "Foretype: ready")
            PICTURE.parent.mkdir(exist_ok=True)
            editor.page.screenshot(path=PICTURE)


if __name__ == "__main__":
    main()
