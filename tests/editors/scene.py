"""What both editors are given to work on, and how to wait for them."""

import os
import shutil
import sysconfig
import time
from collections.abc import Callable
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]
PATIENCE_SECONDS = 90

# Without learning the order holds still, and the threshold keeps the tests apart from the shipped one.
SETTINGS = {"learn": False, "ghostThreshold": 0.3}
REPEATED_LINE = "ledger.record(invoice, retryLimit);"
INDENT = " " * 8
# `retryDelay` is a field: as an unused parameter it rivals `retryLimit`, and ghost text stops short.
SOURCE = f"""\
package shop;

import shop.books.Ledger;

class Checkout {{
    int retryDelay;

    void settle(Ledger ledger, String invoice, int retryLimit) {{
{f"{INDENT}{REPEATED_LINE}{chr(10)}" * 6}{INDENT}¦
    }}
}}
"""
EMPTY_ROW = SOURCE[: SOURCE.index("¦")].count("\n")


def with_line(line: str) -> str:
    return SOURCE.replace("¦", line)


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
    (root / "shop" / "Checkout.java").write_text(with_line(""))
    return root / "shop" / "Checkout.java"


def search_path() -> str:
    """PATH, led by the folder of the `foretype` that is under test."""
    return sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]


def program(name: str) -> str:
    found = shutil.which(name, path=search_path())
    if not found:
        pytest.fail(f"{name} is not on PATH. Run `editors/install-tools.sh DIR` and add DIR/bin to PATH.")
    return found


def eventually(observe: Callable[[], object], expected: object = True) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while (seen := observe()) != expected:
        assert time.monotonic() < deadline, f"expected {expected!r}, but still {seen!r}"
        time.sleep(0.05)
