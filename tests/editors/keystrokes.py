"""The keys of someone who ignores every suggestion, in Vim's notation. Each editor indents by itself."""

import re

from editors.scene import EMPTY_ROW

# Many lines end in a whole word that also starts a longer name.
FILES = {
    "class": """\
package shop;

@Data
class Kennel {
private int pets, petsWaiting;
@Override
public String toString() {
if (pets > 1)
return "Pets: " + pets
+ ".";
else
return String
.valueOf(Math.max(pets, 0));
}
}""",
    "loops": """\
class Rounds {
double count(int[] all, int allowed) {
int at = 0;
do
at += all[at];
while (at < all
.length);
return at > allowed ? allowed
: at;
}
}""",
    "switch": """\
sealed interface Shape {
static
String name(Object shape) {
return switch (shape) {
case String text when
text.isEmpty() -> null
;
default -> shape.toString();
};
}
}""",
}

# The other languages, by file name. A list is open where a line ends in `¦`.
OTHER_FILES = {
    "Typed.kt": """\
class Kennel(val petsWaiting: Int, val pets: Int) {
fun count() = pets¦
val names = listOf("a").map { it.length }
val pet¦
}""",
    "typed.gradle": """\
def versions = [junit: "5"]
def version¦
println(versions.junit)""",
    "typed.py": """\
import os_paths, os¦
def count(pets, pets_elsewhere):
if pets or pets_elsewhere:
total = len(pets) * 1.
return pets¦""",
    "typed.sql": """\
create table pets_waiting (id int);
select count(id) from pets¦
where name = 'a';""",
    "typed.properties": """\
shop.petsWaiting=3
shop.kind=pets
# Only pets.
shop.pets¦""",
    "typed.yaml": """\
petsWaiting:
kind: pets
note: Only pets.
pets¦""",
    "typed.toml": """\
[petsWaiting]
kind = "pets"
pets¦""",
    "typed.json": """\
{"petsWaiting": [1, 2],
"pets": "pets"}""",
    "typed.xml": """\
<petsWaiting kind="a">
Only pets
<pets¦
id="b"/>
<
pets/></petsWaiting>""",
}
# Only in Neovim, since VS Code's own lists take Enter in these.
SCRIPT = """\
const petsWaiting = [1, 2].map((it) => it * 2);
function count(pets) {
return pets¦
}"""
SERVED_BY_VSCODE = {"typed.js": SCRIPT, "typed.ts": SCRIPT, "typed.html": OTHER_FILES["typed.xml"]}


# A text, and the indent and the line that surely come next.
INDENTED = {
    "indented.py": ("def paid(bill):\n    bill.check()\n" * 12 + "def paid(bill):\n", "    ", "bill"),
    "indented.yaml": ("bill:\n  paid: true\n" * 12 + "bill:\n", "  ", "paid"),
}

# They start at the end of `ledger.record(invoice, retryLimit);`, in this row.
WRAPPED_ROW = EMPTY_ROW - 3
WRAPS = {
    "last argument": "<Left>" * 12 + "Math.abs(" + "<Right>" * 10 + ")",
    "first argument": "<Left>" * 21 + "String.valueOf(" + "<Right>" * 7 + ")",
    "cast": "<Left>" * 12 + "(int) (" + "<Right>" * 10 + " * 1.5)",
    "statement": "<Left>" * 35 + "run(() -> <End><Left>)",
}


def keys_of(text: str) -> list[str]:
    return re.findall(r"<[A-Z]\w+>|.", text)


def ends_in_word(line: str) -> bool:
    """Whether the list is open at the end of this line."""
    return line[-1:].isalpha()


def has_lines_of(typed: str, text: str) -> bool:
    """Whether the text has just these lines, but for the spaces and closers that an editor adds."""

    def bare(lines: str) -> list[str]:
        return [code for it in lines.split("\n") if (code := re.sub(r"[\s})]", "", it))]

    return bare(text) == bare(typed)
