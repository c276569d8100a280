from foretype_training.commands.arguments import Commands


def register(commands: Commands) -> None:
    pass
