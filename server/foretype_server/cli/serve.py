"""`foretype serve`: runs the language server, the service, or the bridge to it."""

import argparse
import gc
from functools import partial

from foretype_server.cli.arguments import Commands


def register(commands: Commands) -> None:
    serve = commands.add_parser("serve", help="run the language server, for one editor or for several")
    mode = serve.add_mutually_exclusive_group()
    mode.add_argument("--stdio", action="store_true", help="talk over standard input and output (default)")
    mode.add_argument("--http", action="store_true", help="run the service that editors share, and its page")
    mode.add_argument(
        "--connect", action="store_true", help="relay stdio to the service; without one, act as --stdio"
    )
    serve.add_argument("--port", type=_port, metavar="N", help="for --http (default 0, a free one)")
    serve.set_defaults(run=partial(_serve, serve))


def _serve(parser: argparse.ArgumentParser, arguments: argparse.Namespace) -> None:
    if arguments.http:
        from foretype_server.web import service

        service.serve(arguments.port or 0)
    if arguments.port is not None:
        parser.error("--port goes with --http")
    if arguments.connect:
        from foretype_server.web.bridge import relay_if_possible

        relay_if_possible()
    gc.disable()  # importing makes many objects and little garbage, so collecting would only slow the launch
    from foretype_server.lsp import stdio

    gc.freeze()
    gc.enable()
    stdio.serve()


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise argparse.ArgumentTypeError(f"expected a port from 0 to 65535, not {text!r}")
    return int(text)
