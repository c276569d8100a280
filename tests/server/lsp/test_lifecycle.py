import subprocess
import sys

import psutil
import pytest

from support.client import PATIENCE, Client, ResponseError, eventually


def error_code(client, method, **params):
    with pytest.raises(ResponseError) as raised:
        client.request(method, **params)
    return raised.value.code


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_requests_are_refused_before_initialize_and_after_shutdown():
    with Client() as client:
        assert error_code(client, "foretype/status") == -32002
        client.initialize()
        assert error_code(client, "textDocument/hover") == -32601
        assert client.request("shutdown") is None
        assert error_code(client, "foretype/status") == -32600
        client.notify("exit")
        assert client.process.wait(PATIENCE) == 0
        assert client.log() == ""


@pytest.mark.parametrize("ending", ["exit", "end of input", "editor's death", "terminate"])
def test_no_process_outlives_the_editor(start_server, tmp_path, ending):
    (tmp_path / "A.java").write_text("class A { int f(int size) { return size + 1; } }")
    with subprocess.Popen(
        [sys.executable, "-c", "import sys; sys.stdin.read()"], stdin=subprocess.PIPE
    ) as editor:
        client = start_server([tmp_path], processId=editor.pid)
        children = eventually(lambda: psutil.Process(client.process.pid).children(recursive=True))
        {
            "exit": lambda: client.notify("exit"),
            "end of input": client.process.stdin.close,
            "editor's death": editor.kill,
            "terminate": client.process.terminate,
        }[ending]()
        assert client.process.wait(PATIENCE) == 1
    assert eventually(lambda: all(map(is_gone, children)))
