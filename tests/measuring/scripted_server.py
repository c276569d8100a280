"""A server with one fixed answer to each method, so that a score can be worked out by hand."""

import json
import sys

from benchmarks.client.channels import Pipes

if __name__ == "__main__":
    answers = {"initialize": {"capabilities": {}}, "foretype/status": {}, **json.loads(sys.argv[1])}
    pipes = Pipes(sys.stdout.buffer, sys.stdin.buffer)
    for message in map(json.loads, pipes.bodies()):
        if "id" in message:
            uri = message.get("params", {}).get("textDocument", {}).get("uri", "")
            reply = {"jsonrpc": "2.0", "id": message["id"], "result": answers.get(message["method"])}
            pipes.send(json.dumps(reply).replace("$URI", uri).encode())
