import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack
from functools import partial

import psutil
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from support.client import PATIENCE, eventually
from support.service import Service, SocketClient, launch


def refusal_of(service, headers, **options):
    with pytest.raises(InvalidStatus) as raised, service.connect(headers, **options):
        pass
    return raised.value.response.status_code


def complaint(state, *arguments):
    process = launch(state, *arguments, stderr=subprocess.PIPE)
    output, errors = process.communicate(timeout=PATIENCE)
    assert process.returncode and not output
    return errors.decode()


def test_it_listens_on_loopback_and_only_its_user_can_read_the_token(service):
    sockets = psutil.Process(service.process.pid).net_connections()
    assert [tuple(it.laddr) for it in sockets if it.status == "LISTEN"] == [("127.0.0.1", service.port)]
    assert json.loads((service.state / "service.json").read_text())["version"] == 1
    for name in ("service.json", "service.html"):
        assert (service.state / name).stat().st_mode & 0o777 == 0o600
    assert service.token not in service.greeting + service.fetch("/", headers={}).text


@pytest.mark.parametrize("credentials", [None, "", "Bearer ", "Bearer é", "Bearer {}x", "{}"])
def test_everything_but_the_empty_page_needs_the_token(service, credentials):
    headers = {} if credentials is None else {"Authorization": credentials.format(service.token)}
    assert refusal_of(service, headers) == 401
    for path, body in (("/api/status", None), ("/api/try", "{}"), (f"/nothing?token={service.token}", None)):
        assert service.fetch(path, body, headers).status == 401
    assert "default-src 'none'" in service.fetch("/", headers=headers).getheader("Content-Security-Policy")


@pytest.mark.parametrize(
    "origin", ["null", "http://other.invalid", "http://127.0.0.1", "http://127.0.0.1:{}0"]
)
def test_another_origin_is_refused_even_with_the_token(service, origin):
    headers = {**service.credentials, "Origin": origin.format(service.port)}
    assert refusal_of(service, headers) == 403
    assert service.fetch("/api/status", headers=headers).status == 403


def test_the_host_must_be_the_services_own(service):
    def status_as(name, path):
        host = f"{name}:{service.port}"
        headers = {**service.credentials, "Host": host, "Origin": f"http://{host}"}
        return service.fetch(path, headers=headers).status

    assert [status_as("other.invalid", path) for path in ("/", "/api/status", "/lsp")] == [403] * 3
    assert status_as("localhost", "/api/status") == 200


def test_a_message_over_the_limit_ends_only_its_own_connection(service, join):
    other = join()
    with service.connect() as link, pytest.raises(ConnectionClosed):
        link.send(" " * 16_000_001)
        link.recv(PATIENCE)
    assert other.complete("int f(int retryLimit) { return retr¦ }")[0] == "retryLimit"


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("{", 400),
        ("[" * 50_000, 400),
        ('{"before": 1, "after": "", "project": null}', 400),
        ('{"before": "", "after": "", "project": "not open"}', 404),
        (" " * 100_001, 413),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_trial_is_refused(service, body, status):
    assert service.fetch("/api/try", body).status == status


def test_the_editors_are_limited_in_number(service):
    with ExitStack() as held:
        links = [held.enter_context(service.connect()) for _ in range(32)]
        assert refusal_of(service, service.credentials) == 503
        links[0].close()
        eventually(lambda: service.status()["editors"] == 31)
        held.enter_context(service.connect())


def test_a_second_service_is_told_of_the_first(service):
    said = complaint(service.state, "--http")
    assert said.count("\n") == 1
    assert f"already running for {service.state} (process {service.process.pid}, port {service.port})" in said
    assert json.loads((service.state / "service.json").read_text())["token"] == service.token


def test_a_taken_port_and_a_foreign_file_are_left_alone(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert f"cannot listen on port {port}" in complaint(tmp_path, "--http", "--port", port)
    (tmp_path / "service.json").write_text("mine")
    assert "service.json is not Foretype's" in complaint(tmp_path, "--http")
    assert (tmp_path / "service.json").read_text() == "mine"
    assert not (tmp_path / "service.html").exists()
    assert "--port goes with --http" in complaint(tmp_path, "--port", "0")
    assert "from 0 to 65535" in complaint(tmp_path, "--http", "--port", "65536")


@pytest.fixture
def on_hangup():
    """Sets what a service inherits for SIGHUP, which would otherwise depend on how the tests were started."""
    inherited = signal.getsignal(signal.SIGHUP)
    yield partial(signal.signal, signal.SIGHUP)
    signal.signal(signal.SIGHUP, inherited)


def test_under_nohup_it_outlives_its_terminal(tmp_path, on_hangup):
    on_hangup(signal.SIG_IGN)
    with Service(tmp_path) as service:
        service.process.send_signal(signal.SIGHUP)
        with SocketClient(service) as editor:
            assert editor.initialize().complete("int f(int size) { return si¦ }")[0] == "size"
        assert service.process.poll() is None


@pytest.mark.parametrize("ending", ["SIGINT", "SIGHUP"])
def test_it_ends_on_a_signal_and_leaves_nothing(tmp_path, new_project, on_hangup, ending):
    on_hangup(signal.SIG_DFL)
    (tmp_path / "service.json").write_text('{"format": "foretype-service"}')  # as a killed one leaves it
    with Service(tmp_path) as service, SocketClient(service) as editor:
        editor.initialize([new_project("shop", "count")], {"learn": False}).wait_until_indexed()
        children = psutil.Process(service.process.pid).children()
        os.kill(service.process.pid, getattr(signal, ending))
        assert service.process.wait(PATIENCE) == 0
        assert service.log() == ""
    assert not [*tmp_path.glob("service.json*"), *tmp_path.glob("service.html*")]
    eventually(lambda: not any(it.is_running() and it.status() != "zombie" for it in children))


def test_stdio_loads_nothing_of_the_web():
    script = "import sys, foretype_server.cli, foretype_server.lsp.stdio; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "pygls" in loaded
    assert not {"uvicorn", "starlette", "websockets"} & set(loaded)
