"""What `foretype status` says of the pretrained model. It fetches and starts nothing."""

from foretype_models.errors import ForetypeError
from foretype_server.hosting.machine import suitable_models
from foretype_server.hosting.source import Automatic, HubModel, ModelSource, ServerAddress
from foretype_server.hosting.status import LEAVES_MACHINE
from foretype_server.hosting.store import converted_folder, is_whole


def describe_model(source: ModelSource | None) -> str:
    """`source` is the default, since a command cannot know an editor's settings."""
    return f"Pretrained model, unless an editor sets another: {_described(source)}"


def _described(source: ModelSource | None) -> str:
    if source is None:
        return "off."
    if isinstance(source, ServerAddress):
        return f"{source.name}." + f" {LEAVES_MACHINE}" * (not source.is_loopback)
    model = suitable_models()[0] if isinstance(source, Automatic) else source
    try:
        folder = converted_folder(model)
    except ForetypeError as error:
        return f"{error}."
    if not is_whole(folder):
        return f"{model.name}, not {'set up' if isinstance(model, HubModel) else 'converted'} yet."
    return f"{model.name}, {sum(it.stat().st_size for it in folder.iterdir()) / 1e6:.0f} MB in {folder}."
