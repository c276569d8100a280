"""What a project's build says reaches the list."""

import subprocess
import sys
import zipfile

import pytest

from support.builds import needs, pom, properties, write
from support.client import eventually


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Puts a library of sources into the Maven repository of the servers that start later."""
    monkeypatch.setenv("HOME", str(tmp_path / "home"))

    def install(artifact, version, name, body):
        path = write(tmp_path / f"home/.m2/repository/g/{artifact}/{version}/download")
        with zipfile.ZipFile(path, "w") as jar:
            jar.writestr(f"g/{name}.java", f"package g; public class {name} {{ {body} }}")
        path.replace(path.with_name(f"{artifact}-{version}.jar"))

    return install


@pytest.fixture
def root(tmp_path):
    return tmp_path / "shop"


@pytest.fixture
def serve(start_server, root):
    def serve():
        client = start_server([root], {"learn": False})
        client.wait_until_indexed()
        return lambda key, code: client.complete(
            f"package shop; class New {{ {code} }}", (root / key).as_uri()
        )

    return serve


def test_each_source_set_has_its_own_types_libraries_and_release(install, root, serve):
    install("probe", "1", "ZebraProbe", "")
    release = properties(maven_compiler_release=8, maven_compiler_testRelease=11)
    write(root / "bill/pom.xml", pom(release + needs("g:probe:1:test"), "my:bill:1"))
    write(root / "mail/pom.xml", pom("", "my:mail:1"))
    write(root / "bill/src/main/java/Env.java", "package shop; class Env { int zoneOfBills; }")
    write(root / "mail/src/main/java/Env.java", "package shop; class Env { int zoneOfMail; }")
    complete, main, test = serve(), "bill/src/main/java/New.java", "bill/src/test/java/New.java"
    assert {"zoneOfBills", "zoneOfMail"} & set(complete(main, "int f(Env env) { return env.zo¦; }")) == {
        "zoneOfBills"
    }
    assert ["ZebraProbe" in complete(it, "ZebraP¦") for it in (main, test)] == [False, True]
    assert ["stripTrailing" in complete(it, "void f(String s) { s.stripT¦ }") for it in (main, test)] == [
        False,
        True,
    ]


def test_a_jar_that_arrives_or_is_replaced_is_read_without_a_restart(install, root, serve):
    write(root / "pom.xml", pom(needs("g:zoo:1-SNAPSHOT")))
    complete, key, use = serve(), "src/main/java/New.java", "void f(g.Zebra it) { it.zig¦ }"
    assert "zigFirst" not in complete(key, use)
    install("zoo", "1-SNAPSHOT", "Zebra", "public int zigFirst;")
    eventually(lambda: "zigFirst" in complete(key, use))
    install("zoo", "1-SNAPSHOT", "Zebra", "public int zigSecond;")
    eventually(lambda: "zigSecond" in complete(key, use))


def test_sources_are_read_in_the_encoding_that_the_build_declares(root, serve):
    file = write(root / "src/main/java/Till.java")
    file.write_bytes("package shop; class Till { int 总价; int f() { return this.总; } }".encode("gbk"))
    write(root / "pom.xml", pom(""))
    complete, key, use = serve(), "src/main/java/New.java", "int f(Till till) { return till.¦; }"
    assert {"f", "总价"} & set(complete(key, use)) == {"f"}
    write(root / "pom.xml", pom(properties(project_build_sourceEncoding="GBK")))
    eventually(lambda: "总价" in complete(key, use))
    command = [sys.executable, "-m", "foretype_server", "complete", file, "--at", "1:58"]
    assert "总价" in subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout


def test_the_status_names_what_is_missing_until_it_arrives(install, root, start_server):
    install("there", "1", "There", "")
    write(root / "pom.xml", pom(needs("g:there:1", "g:zoo:2")))
    file = write(root / "src/main/java/Till.java", "class Till {}")
    client = start_server([root], {"learn": False})
    client.wait_until_indexed()
    status, fetch = client.status(), [{"folder": str(root), "command": "mvn test-compile"}]
    assert status["libraries"] == {"found": 1, "missing": ["g:zoo:2"], "fetch": fetch}
    assert status["warning"] == "1 library missing" and status["jdks"][0]["home"] in status["details"][0]
    command = [sys.executable, "-m", "foretype_server", "status", file]
    assert subprocess.check_output(command, text=True).splitlines()[-3:] == status["details"]

    install("zoo", "2", "Zebra", "")
    client.open(file.as_uri(), "class Till { }")
    eventually(lambda: client.complete("class Till { ¦ }", file.as_uri()) and not client.status()["warning"])
    assert client.status()["libraries"] == {"found": 2, "missing": [], "fetch": []}
