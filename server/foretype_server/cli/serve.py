"""`foretype serve`."""

import argparse

from foretype_server.cli.arguments import Commands


def register(commands: Commands) -> None:
    serve = commands.add_parser("serve", help="run the language server, for an editor")
    serve.add_argument("--stdio", action="store_true", help="talk over standard input and output (default)")
    serve.set_defaults(run=_serve)


def _serve(arguments: argparse.Namespace) -> None:
    from foretype_server.lsp.stdio import serve

    serve()
