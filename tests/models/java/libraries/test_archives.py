import os
import random
import struct
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from foretype_models.languages.java.libraries.archives import ArchiveLibrary
from foretype_models.languages.java.libraries.catalog import Catalog
from foretype_models.languages.java.libraries.release_api import ReleaseApi
from foretype_models.languages.java.syntax.declarations import TypeParameter, TypeRef

SOURCES = {
    "shop/Cart.java": """
        package shop;
        import java.util.*;
        /** Not a brace: { */
        public class Cart<T extends Comparable<T>> extends ArrayList<T> implements Comparable<Cart<T>> {
            public static final long LIMIT = 1L << 40;
            protected Map<String, ? extends Number>[] totals;
            private int secret;
            public Cart(int capacity) { Runnable r = () -> {}; new Object() { char c = '}'; }; }
            public int compareTo(Cart<T> other) { return "}".length(); }
            @SuppressWarnings({"unused"})
            public static <K> List<K> of(long seed, K... items) throws Exception { return null; }
            public Map.Entry<T, ?> first() { return null; }
            public class Line { public Line(String label) {} }
            public enum State { OPEN { }, PAID }
            private static class Hidden {}
        }""",
    "shop/Price.java": "package shop; public record Price(int cents) { public Price {} }",
    "shop/Till.java": "package shop; public interface Till { void pay(Price price); void pay(int[] coins); }",
    "shop/Audited.java": "package shop; public @interface Audited {}",
    "shop/Ledger.java": "package shop; class Ledger { public int size; }",
    "shop/tax/Rate.java": "package shop.tax; public class Rate {}",
    "shop/Pay.java": """
        package shop;
        public sealed interface Pay {
            record Cash() implements Pay {}
            @Deprecated abstract non-sealed class Cheque implements Pay {
                /** @deprecated */ public int number;
                private Cheque() {}
                @Deprecated public abstract void post() throws java.io.IOException;
                public <X extends Exception> void bounce() throws X, InterruptedException {}
                public void xdeprecated_url() {}
                public void name(int xnew) {}
                public int xnew;
            }
        }""",
    "shop/package-info.java": "@Audited package shop;",
}


def write_zip(path, entries):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return path


def compile_sources(folder, *options):
    for name, text in SOURCES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    subprocess.run(["javac", *options, *SOURCES], cwd=folder, check=True)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.class")}


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    return compile_sources(tmp_path_factory.mktemp("classes"), "-g")


@pytest.fixture
def jar(tmp_path, classes):
    return write_zip(tmp_path / "shop.jar", classes)


@pytest.fixture
def source_jar(tmp_path):
    return write_zip(tmp_path / "shop-sources.jar", SOURCES)


@pytest.fixture(scope="module")
def jdk_home():
    settings = subprocess.run(
        ["java", "-XshowSettings:properties", "-version"], capture_output=True, text=True
    )
    return Path(settings.stderr.partition("java.home = ")[2].splitlines()[0])


@pytest.fixture(scope="module")
def jdk(jdk_home):
    return ArchiveLibrary([jdk_home / "lib" / "modules"])


def members(library, name):
    return {member.name: member for member in library.find(name).members}


def names(method):
    return [parameter.name for parameter in method.parameters]


def test_reads_generics_from_a_class_file(jar):
    library = ArchiveLibrary([jar])
    cart, found, t = library.find("shop.Cart"), members(library, "shop.Cart"), TypeRef("T")
    assert cart.type_parameters == (TypeParameter("T", TypeRef("java.lang.Comparable", (t,))),)
    assert cart.supertypes[0] == TypeRef("java.util.ArrayList", (t,))
    assert found["first"].type == TypeRef("java.util.Map.Entry", (t, TypeRef("?")))
    assert found["totals"].type == TypeRef(
        "java.util.Map", (TypeRef("java.lang.String"), TypeRef("java.lang.Number")), 1
    )
    assert found["totals"].access == "protected"


def test_leaves_out_private_bridge_and_synthetic_members(jar):
    found = sorted(member.name for member in ArchiveLibrary([jar]).find("shop.Cart").members)
    assert found == ["LIMIT", "Line", "State", "compareTo", "first", "of", "totals"]


@pytest.mark.parametrize("archive", ["jar", "source_jar"])
def test_classes_and_sources_tell_the_same(archive, request):
    library = ArchiveLibrary([request.getfixturevalue(archive)])
    of = members(library, "shop.Cart")["of"]
    assert (names(of), of.static, of.varargs) == (["seed", "items"], True, True)
    assert of.type_parameters == (TypeParameter("K"),)
    assert names(library.find("shop.Cart").constructors[0]) == ["capacity"]
    assert names(library.find("shop.Cart.Line").constructors[0]) == ["label"]
    assert members(library, "shop.Cart.State")["PAID"].kind == "enum_constant"
    assert members(library, "shop.Price")["cents"].type == TypeRef("int")
    kinds = [library.find(f"shop.{name}").kind for name in ("Price", "Till", "Audited", "Cart.State")]
    assert kinds == ["record", "interface", "annotation", "enum"]
    assert library.named("Cart") == ("shop.Cart",)
    assert library.named("Ledger") == library.named("Line") == library.named("package-info") == ()
    assert library.find("shop.Ledger").access == "package"
    assert library.find("shop.Cart.Missing") is library.find("shop") is library.find("") is None


def test_lists_public_types_and_subpackages(jar):
    library = ArchiveLibrary([jar])
    assert library.children("") == ("shop",)
    assert library.children("shop") == ("Audited", "Cart", "Pay", "Price", "Till", "tax")
    assert library.children("nowhere") == ()


def test_reads_the_names_that_javac_parameters_wrote(tmp_path):
    library = ArchiveLibrary([write_zip(tmp_path / "a.jar", compile_sources(tmp_path, "-parameters"))])
    assert names(library.find("shop.Till").members[0]) == ["price"]
    assert names(library.find("shop.Cart.Line").constructors[0]) == ["label"]


def test_sources_supply_the_names_that_a_class_file_lacks(jar, source_jar):
    assert [names(it) for it in ArchiveLibrary([jar]).find("shop.Till").members] == [[""], [""]]
    methods = ArchiveLibrary([jar, source_jar]).find("shop.Till").members
    assert [names(it) for it in methods] == [["price"], ["coins"]]
    assert methods[0].parameters[0].type == TypeRef("shop.Price")


def test_earlier_paths_win(tmp_path, jar):
    newer = write_zip(tmp_path / "newer.jar", {"shop/Cart.java": "package shop; public enum Cart {}"})
    assert ArchiveLibrary([newer, jar]).find("shop.Cart").kind == "enum"
    assert ArchiveLibrary([jar, newer]).find("shop.Cart").kind == "class"
    assert ArchiveLibrary([jar, newer]).named("Cart") == ("shop.Cart",)


def test_source_modules_offer_only_what_they_export(tmp_path):
    entries = {f"store/{name}": text for name, text in SOURCES.items()}
    entries["store/module-info.java"] = "module store {\n exports shop;\n exports shop.tax to friend;\n}"
    library = ArchiveLibrary([write_zip(tmp_path / "src.zip", entries)])
    assert (library.named("Cart"), library.named("Rate")) == (("shop.Cart",), ())


def test_hides_the_internals_of_a_jdk_without_modules(tmp_path):
    packages = ("sun.misc", "com.sun.xml.internal.ws", "jdk.internal.ref", "com.sun.jersey")
    entries = {f"{it.replace('.', '/')}/A.java": f"package {it}; public class A {{}}" for it in packages}
    assert ArchiveLibrary([write_zip(tmp_path / "src.zip", entries)]).named("A") == ("com.sun.jersey.A",)


def test_reads_the_classes_inside_an_aar(tmp_path, jar):
    aar = write_zip(tmp_path / "shop.aar", {"classes.jar": jar.read_bytes()})
    assert "first" in members(ArchiveLibrary([aar]), "shop.Cart")


def test_reads_a_zip64_directory(tmp_path, classes, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP_FILECOUNT_LIMIT", 1)
    assert ArchiveLibrary([write_zip(tmp_path / "big.jar", classes)]).named("Cart") == ("shop.Cart",)


def test_reads_the_jdk_without_sources(jdk):
    assert set(jdk.named("List")) == {"java.util.List", "java.awt.List"}
    assert members(jdk, "java.util.Map.Entry")["getKey"].type == TypeRef("K")
    assert {"ArrayList", "concurrent"} <= set(jdk.children("java.util"))
    assert "JumboEnumSet" not in jdk.children("java.util")
    assert jdk.named("Unsafe") == jdk.named("AbstractStringBuilder") == jdk.named("JavacTool") == ()
    assert {"java", "sun"} & set(jdk.children("")) == {"java"}


def test_reads_what_is_deprecated_abstract_thrown_and_permitted(jar):
    library = ArchiveLibrary([jar])
    pay, cheque = library.find("shop.Pay"), library.find("shop.Pay.Cheque")
    found = members(library, "shop.Pay.Cheque")
    assert set(pay.permits) == {TypeRef("shop.Pay.Cash"), TypeRef("shop.Pay.Cheque")}
    assert library.find("shop.Cart.State").permits == ()
    assert (cheque.deprecated, cheque.abstract, pay.deprecated, pay.abstract) == (True, True, False, False)
    assert [name for name, it in found.items() if it.deprecated] == ["number", "post"]
    assert [name for name, it in found.items() if it.abstract] == ["post"]
    assert found["post"].throws == (TypeRef("java.io.IOException"),)
    assert found["bounce"].throws == (TypeRef("X"), TypeRef("java.lang.InterruptedException"))
    assert members(library, "shop.Cart")["of"].throws == (TypeRef("java.lang.Exception"),)
    assert [it.access for it in cheque.constructors] == ["private"]


def test_leaves_out_names_that_java_cannot_write(tmp_path, classes):
    cheque = classes["shop/Pay$Cheque.class"].replace(b"xdeprecated", b"-deprecated")
    entries = {"shop/Pay$Cheque.class": cheque.replace(b"\0\4xnew", b"\0\3new")}
    entries |= {f"{folder}/Rate.class": classes["shop/tax/Rate.class"] for folder in ("old/enum", "v/2x")}
    library = ArchiveLibrary([write_zip(tmp_path / "kotlin.jar", entries)])
    found = members(library, "shop.Pay.Cheque")
    assert list(found) == ["number", "post", "bounce", "name"]
    assert (names(found["name"]), library.named("Rate")) == ([""], ())


@pytest.mark.parametrize("archive", ["jar", "source_jar"])
def test_lists_annotations_alone(archive, request):
    assert ArchiveLibrary([request.getfixturevalue(archive)]).starting_with("", 9, True) == ["Audited"]


def test_finds_the_jdks_annotations_among_its_types(jdk):
    assert {"Deprecated", "Documented"} <= set(jdk.starting_with("D", 10, annotations=True))
    assert "Override" in jdk.starting_with("", 100, annotations=True)


def test_a_module_brings_its_exports_and_those_it_requires_transitively(jdk):
    assert {"java.base", "java.sql"} <= set(jdk.modules())
    assert {"java.sql", "java.util.logging", "org.w3c.dom"} <= set(jdk.exports("java.sql"))
    assert "java.util" not in jdk.exports("java.sql")
    assert {"java.lang", "jdk.internal.misc"} & set(jdk.exports("java.base")) == {"java.lang"}
    assert jdk.exports("nowhere") == ()


def test_reads_the_modules_of_jars(tmp_path, classes, jdk_home):
    with zipfile.ZipFile(jdk_home / "lib/ct.sym") as symbols:
        descriptor = symbols.read("9/java.sql/module-info.sig")
    manifest = "Manifest-Version: 1.0\r\nAutomatic-Module-Name: com.sh\r\n op\r\n"
    explicit = write_zip(tmp_path / "a.jar", {"META-INF/versions/9/module-info.class": descriptor})
    automatic = write_zip(tmp_path / "b.jar", {**classes, "META-INF/MANIFEST.MF": manifest})
    library = ArchiveLibrary([explicit, automatic])
    assert library.modules() == ("com.shop", "java.sql")
    assert set(library.exports("com.shop")) == {"shop", "shop.tax"}


def test_an_earlier_release_has_the_api_of_its_time(jdk_home, jdk):
    image = [jdk_home / "lib/modules"]
    eight, eleven = (ArchiveLibrary([ReleaseApi(jdk_home / "lib/ct.sym", it)], image) for it in (8, 11))
    assert "isBlank" in members(eleven, "java.lang.String").keys() - members(eight, "java.lang.String").keys()
    assert (eight.named("Flow"), eleven.named("Flow")) == ((), ("java.util.concurrent.Flow",))
    assert eleven.find("java.lang.Record") is None
    assert ["http" in it.children("java.net") for it in (eight, eleven)] == [False, True]
    assert members(eight, "java.lang.Thread")["suspend"].deprecated
    assert members(eight, "java.lang.String")["charAt"] == members(jdk, "java.lang.String")["charAt"]


def test_an_image_may_have_attribute_kinds_that_are_new(tmp_path, jdk_home):
    with zipfile.ZipFile(jdk_home / "lib/ct.sym") as symbols:
        driver = next(it for it in symbols.namelist() if it.endswith("java/sql/Driver.sig"))
        contents = symbols.read("9/java.sql/module-info.sig"), symbols.read(driver)
    strings = b"\0java.sql\0java/sql\0module-info\0Driver\0class\0"
    attributes, offsets = b"\0", []
    for folder, name, start, content in zip(
        (b"\0", b"java/sql"), (b"module-info", b"Driver"), (0, len(contents[0])), contents, strict=True
    ):
        values = [*map(strings.index, (b"java.sql", folder, name, b"class")), start, 0, len(content), 1, 7]
        offsets.append(len(attributes))
        attributes += b"".join(struct.pack(">BI", kind << 3 | 3, it) for kind, it in enumerate(values, 1))
        attributes += b"\0"
    header = struct.pack("=7I", 0xCAFEDADA, 0x10001, 0, 2, 2, len(attributes), len(strings))
    tables = struct.pack("=4I", 0, 0, *offsets)
    (tmp_path / "modules").write_bytes(b"".join((header, tables, attributes, strings, *contents)))
    assert "connect" in members(ArchiveLibrary([tmp_path / "modules"]), "java.sql.Driver")


def test_class_paths_that_share_a_catalog_keep_apart(tmp_path, jar):
    other = {"shop/Cart.java": "package shop; public enum Cart {}", "mail/Box.java": "public class Box {}"}
    other = write_zip(tmp_path / "other.jar", other)
    catalog = Catalog([jar, other])
    alone, both = ArchiveLibrary([jar], catalog=catalog), ArchiveLibrary([other, jar], catalog=catalog)
    assert (alone.find("shop.Cart").kind, both.find("shop.Cart").kind) == ("class", "enum")
    assert (alone.children(""), both.children("")) == (("shop",), ("mail", "shop"))
    assert (alone.starting_with("", 1), both.starting_with("", 1)) == (["Pay"], ["Box"])


def test_a_replaced_archive_is_listed_again(jar):
    before = ArchiveLibrary([jar])
    write_zip(jar, {"shop/New.java": "package shop; public class New {}"})
    assert (before.named("New"), ArchiveLibrary([jar]).named("New")) == ((), ("shop.New",))


def test_threads_share_a_library(jdk):
    wanted = [f"java.io.{name}" for name in jdk.children("java.io")] * 2
    with ThreadPoolExecutor(4) as pool:
        assert [found.qualified_name for found in pool.map(jdk.find, wanted)] == wanted


def test_holds_no_file_open(jar):
    library = ArchiveLibrary([jar])
    assert library.find("shop.Cart")
    assert str(jar) not in [file.path for file in psutil.Process().open_files()]


def test_skips_what_is_not_an_archive(tmp_path, jar):
    broken = [tmp_path / name for name in ("empty.jar", "modules", "cut.jar", "bare.aar")]
    for path, content in zip(
        broken, (b"", b"junk" * 20, jar.read_bytes()[200:-30], jar.read_bytes()), strict=True
    ):
        path.write_bytes(content)
    assert ArchiveLibrary([*broken, tmp_path, tmp_path / "missing.jar", jar]).find("shop.Cart")


@pytest.mark.parametrize("change", [os.remove, lambda path: write_zip(path, {"other": "x" * 9000})])
def test_an_archive_that_changes_has_no_types(jar, change):
    library = ArchiveLibrary([jar])
    change(jar)
    assert (library.find("shop.Cart"), library.named("Cart")) == (None, ())


def test_a_huge_class_yields_to_the_next_archive(tmp_path, jar, classes):
    huge = write_zip(
        tmp_path / "huge.jar", {"shop/Cart.class": classes["shop/Cart.class"] + bytes(5_000_000)}
    )
    assert ArchiveLibrary([huge]).find("shop.Cart") is None
    assert ArchiveLibrary([huge, jar]).find("shop.Cart")


def test_damaged_bytes_never_raise(tmp_path, jar, classes):
    chance = random.Random(0)

    def damaged(data):
        data = bytearray(data)
        for _ in range(3):
            data[chance.randrange(len(data))] = chance.randrange(256)
        return bytes(data)

    for _ in range(200):
        write_zip(tmp_path / "a.jar", {"shop/Cart.class": damaged(classes["shop/Cart.class"])})
        (tmp_path / "b.jar").write_bytes(damaged(jar.read_bytes()))
        library = ArchiveLibrary([tmp_path / "a.jar", tmp_path / "b.jar", jar])
        assert library.find("shop.Cart").qualified_name == "shop.Cart"
        assert "tax" in library.children("shop")
