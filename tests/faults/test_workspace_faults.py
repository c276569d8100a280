import os

from foretype_server.indexing.scan import MOST_FOLDERS
from support.client import Client, eventually
from support.samples import java_class

METHOD = "class A { int f(int retryLimit) { return retr¦ } }"


def test_link_loops_in_and_as_the_workspace(folder, start_server):
    folder.write("sub/Yard.java", java_class("Yard"))
    for link, target in {"sub/up": "..", "ping": "pong", "pong": "ping", "Self.java": "Self.java"}.items():
        (folder / link).symlink_to(target)
    for name in ("pom.xml", ".gitignore", ".git"):
        (folder / name).symlink_to(name)
    client = start_server([folder.root, folder / "ping"], {"learn": False})
    for key in ("Self.java", "ping/A.java", "sub/up/sub/up/A.java"):
        uri = (folder / key).as_uri()
        client.open(uri, "")
        client.change(uri, "class A {}")
        client.save(uri)
        client.notify("workspace/didChangeWatchedFiles", changes=[{"uri": uri, "type": 2}])
        assert client.complete(METHOD, uri)[0] == "retryLimit"
    client.wait_until_indexed()
    assert client.status()["files"] == 1 and client.log() == ""
    assert "ping cannot be read" in client.messages_once_shown()[0]
    assert client.status()["warning"] and "ping cannot be read" in client.status()["problem"]


def test_unreadable_files_are_read_once_they_may_be(folder, serve_confined):
    folder.write("Open.java", "class Open {}")
    names = ("Shut.java", "shut/A.java", "listed/B.java", "pom.xml", ".gitignore", ".git/info/exclude")
    for name in names:
        folder.write(name, "class Shut {}")
    modes = {"Shut.java": 0, "shut": 0, "listed": 0o400, "pom.xml": 0, ".gitignore": 0, ".git": 0}
    for name, mode in modes.items():
        (folder / name).chmod(mode)
    client = serve_confined(folder, learn=False, checkpoint=str(folder / "shut/weights"))
    assert client.status()["files"] == 1
    assert client.complete(METHOD, (folder / "shut/A.java").as_uri())[0] == "retryLimit"
    assert "cannot be read" in client.messages()[0]
    assert client.status()["warning"] and f"{folder / 'shut'} cannot be read" in client.status()["details"][0]

    for name in modes:
        (folder / name).chmod(0o700)
    client.notify("workspace/didChangeWatchedFiles", changes=[{"uri": (folder / "shut").as_uri(), "type": 2}])
    eventually(lambda: client.status()["files"] == 4)
    assert client.status()["problem"] is None
    assert client.log() == ""


def test_an_event_for_the_folder_itself_or_one_around_it_is_followed(folder, start_server):
    root = folder.write("shop/src/Yard.java", java_class("Yard")).parent
    client = start_server([root], {"learn": False})
    client.wait_until_indexed()
    for files, reported in enumerate((root, root.parent), 2):
        (root / f"Dock{files}.java").write_text(java_class(f"Dock{files}"))
        client.notify("workspace/didChangeWatchedFiles", changes=[{"uri": reported.as_uri(), "type": 1}])
        client.wait_until_indexed()
        assert client.status()["files"] == files


def test_a_branch_switch_of_two_thousand_files_that_is_reversed_halfway(folder, serve):
    def check_out(branch, numbers):
        for path in folder.root.rglob("*.java"):
            path.unlink()
        return [folder.write(f"p{n % 20}/C{n}.java", f"class C{n} {{ int {branch}; }}") for n in numbers]

    def report(paths):
        for path in paths:  # as Neovim may, one by one
            client.notify("workspace/didChangeWatchedFiles", changes=[{"uri": path.as_uri(), "type": 2}])

    def offered():
        return client.complete(
            "class A extends Unknown { int onHand; int n = on¦ }", (folder / "A.java").as_uri()
        )

    check_out("onMain", range(2000))
    client = serve(folder, learn=False)
    client.wait_until_indexed()
    assert "onMain" in offered()
    report(check_out("onDetour", range(1000, 3000))[:1000])
    assert "onHand" in offered()
    report(check_out("onTopic", range(500, 2500)))
    eventually(lambda: "onHand" in offered() and not client.status()["indexing"])
    assert {"onMain", "onDetour", "onTopic"} & set(offered()) == {"onTopic"}
    assert client.status()["files"] == 2000 and client.messages() == []


def test_a_home_folder_is_refused_and_its_files_are_completed_all_the_same(folder, serve, state_folder):
    for number in range(MOST_FOLDERS + 1):
        (folder / str(number)).mkdir()
    uri = folder.write("0/A.java", "class A {}").as_uri()
    client = serve(folder)
    assert client.complete(METHOD, uri)[0] == "retryLimit"
    assert "holds more than 25,000 folders" in client.messages_once_shown()[0]
    client.change(uri, "class Edited {}")
    client.save(uri)
    client.wait_until_idle()
    assert client.status()["files"] == 0 and not any(state_folder.iterdir())


def test_a_small_home_folder_is_served_and_nothing_is_stored_in_it(folder, monkeypatch):
    folder.write("work/Yard.java", java_class("Yard"))
    for variable in ("HOME", "USERPROFILE", "LOCALAPPDATA", "XDG_STATE_HOME"):
        monkeypatch.setenv(variable, str(folder.root))
    monkeypatch.setenv("FORETYPE_STATE_DIR", "")
    with Client() as client:
        client.initialize([folder.root]).wait_until_indexed()
        assert "Yard" in client.complete("class A { Yar¦ }", (folder / "A.java").as_uri())
        assert "contains Foretype's state folder" in client.messages_once_shown()[0]
    assert os.listdir(folder.root) == ["work"]  # noqa: PTH208
