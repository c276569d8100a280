"""The commands that read finished code."""

from foretype_server.cli.arguments import Commands
from foretype_server.cli.insight import embed, sample, similar, surprise


def register(commands: Commands) -> None:
    for command in (similar, embed, surprise, sample):
        command.register(commands)
