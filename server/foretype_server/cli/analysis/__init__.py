"""The commands that read finished code."""

from foretype_server.cli.analysis import embed, sample, similar, surprise
from foretype_server.cli.arguments import Commands


def register(commands: Commands) -> None:
    for command in (similar, embed, surprise, sample):
        command.register(commands)
