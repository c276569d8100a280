from foretype_server.cli.arguments import Commands


def register(commands: Commands) -> None:
    pass
