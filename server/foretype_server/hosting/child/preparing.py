"""Brings a model from the hub or a folder into the store of converted ones."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from foretype_models.pretrained.conversion import convert
from foretype_server.hosting.child.fetching import downloaded, fetch
from foretype_server.hosting.source import HubModel, ModelFolder
from foretype_server.hosting.status import ModelState, ModelStatus
from foretype_server.hosting.store import converted_folder, write_once


def prepare(model: HubModel | ModelFolder, may_fetch: bool, report: Callable[[ModelStatus], None]) -> bool:
    """Returns whether the model is converted now. It is not if it would have to be fetched, and may not."""
    files = model.path if isinstance(model, ModelFolder) else downloaded(model)
    if files is None and isinstance(model, HubModel) and may_fetch:
        files = _fetch(model, report)
    if files is not None:
        report(ModelStatus(ModelState.CONVERTING, model.name))
        write_once(converted_folder(model), partial(convert, files))
    return files is not None


def _fetch(model: HubModel, report: Callable[[ModelStatus], None]) -> Path:
    shown = 0.0

    def show(share: float) -> None:
        nonlocal shown
        if round(share, 2) > shown:
            shown = round(share, 2)
            report(ModelStatus(ModelState.FETCHING, model.name, shown))

    report(ModelStatus(ModelState.FETCHING, model.name, shown))
    return fetch(model, show)
