import inspect
import io
import json

from pygls.protocol import JsonRPCProtocol

from foretype_server.lsp.connection import Connection


def test_one_private_member_of_pygls_is_used_and_it_writes_a_dict_as_it_is():
    connection, written = Connection.create(), io.BytesIO()
    private = {*vars(JsonRPCProtocol), *vars(JsonRPCProtocol(None, None))}
    private = {name for name in private if name.startswith("_") and not name.startswith("__")}
    assert {name for name in private if f"self.{name}" in inspect.getsource(Connection)} == {"_send_data"}
    assert not private & vars(Connection).keys()

    connection.set_writer(written, include_headers=False)
    connection.route({"echo": lambda params: params})
    connection.receive('{"jsonrpc": "2.0", "id": 7, "method": "echo", "params": {"a": null}}')
    connection.stop()
    connection.work()
    assert json.loads(written.getvalue()) == {"jsonrpc": "2.0", "id": 7, "result": {"a": None}}
