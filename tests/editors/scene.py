"""What both editors are given to work on, and how to wait for them."""

import calendar
import contextlib
import os
import shutil
import sys
import sysconfig
import time
from collections.abc import Callable
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]
PATIENCE_SECONDS = 90
READING_SECONDS = 1.2  # more than the plugins allow for reading ghost text
_SECONDS_FOR_A_DRAFT = 18  # more than the server waits for one

# The defaults, but for learning, which would reorder a list while a test reads it.
SETTINGS = {"learn": False}
REPEATED_LINE = "ledger.record(invoice, retryLimit);"
# Every method has that line alone, so any good ranker is sure of its arguments, and that it ends the method.
_HEADER = "    void on{}(Ledger ledger, String invoice, int retryLimit) {{"
_MONTHS = "".join(f"{_HEADER.format(it)} {REPEATED_LINE} }}\n" for it in calendar.month_name[1:])
_LINES = {"Friday": REPEATED_LINE, "Saturday": REPEATED_LINE, "Sunday": "¦"}
_DAYS = "".join(f"{_HEADER.format(day)}\n        {line}\n    }}\n" for day, line in _LINES.items())
SOURCE = f"""\
package shop;

import shop.books.Ledger;

class Checkout {{
    int retryDelay;
{_MONTHS}{_DAYS}}}

class Book {{
    String title, author, isbn;
    Book(String title, String author, String isbn) {{
        ¦
    }}
}}
"""
BLOCK = "this.title = title;\n        this.author = author;\n        this.isbn = isbn;"
CALLER = """\
package shop;

class Week {
    void end(Checkout checkout) {
        checkout.onSunday(null, "", 3);
    }
}
"""
POM_WITH_MISSING_LIBRARY = """\
<project><build><sourceDirectory>shop</sourceDirectory></build><dependencies><dependency>
  <groupId>shop</groupId><artifactId>tills</artifactId><version>1.0</version>
</dependency></dependencies></project>
"""
# A line that a model knows how to finish, and that nothing in the project shows.
LOOP_START, LOOP_REST = "for (int i = 0; ", "i < retryLimit; i++"
EMPTY_ROW = SOURCE[: SOURCE.index("¦")].count("\n")
CONSTRUCTOR_ROW = SOURCE[: SOURCE.rindex("¦")].count("\n")


def with_line(line: str) -> str:
    return SOURCE.replace("¦", line, 1).replace("¦", "")


def with_constructor(body: str) -> str:
    return SOURCE.replace("¦", "", 1).replace("¦", body)


def write_project(root: Path) -> Path:
    """Returns the file to type in."""
    books = root / "shop" / "books"
    books.mkdir(parents=True)
    (root / "pom.xml").write_text("<project></project>\n")
    (books / "Ledger.java").write_text(
        "package shop.books;\n\npublic class Ledger {\n"
        "    public void record(String invoice, int attempts) {}\n"
        "    public void reconcile(int year) {}\n"
        "    public int balance() { return 0; }\n}\n"
    )
    (books / "Voucher.java").write_text("package shop.books;\n\npublic class Voucher {}\n")
    (root / "shop" / "Week.java").write_text(CALLER)
    (root / "shop" / "Checkout.java").write_text(with_line(""))
    return root / "shop" / "Checkout.java"


def stand_in(name: str) -> list[str]:
    """The command of one of the altered servers in this folder."""
    return ["env", f"PYTHONPATH={REPOSITORY / 'tests'}", sys.executable, "-m", f"editors.{name}"]


def search_path() -> str:
    """PATH, led by the folder of the `foretype` that is under test."""
    return sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]


def program(name: str) -> str:
    found = shutil.which(name, path=search_path())
    if not found:
        pytest.fail(f"{name} is not on PATH. Run `editors/install-tools.sh DIR` and add DIR/bin to PATH.")
    return found


def eventually(
    observe: Callable[[], object], expected: object = True, seconds: int = PATIENCE_SECONDS
) -> None:
    deadline = time.monotonic() + seconds
    while (seen := observe()) != expected:
        assert time.monotonic() < deadline, f"expected {expected!r}, but still {seen!r}"
        time.sleep(0.05)


def ask_until(ask: Callable[[], None], observe: Callable[[], object], expected: object) -> None:
    """On a busy machine the model's draft comes late, and gives way to a shorter text."""
    for _ in range(PATIENCE_SECONDS // _SECONDS_FOR_A_DRAFT):
        ask()
        with contextlib.suppress(AssertionError):
            return eventually(observe, expected, _SECONDS_FOR_A_DRAFT)
    return eventually(observe, expected, 0)
