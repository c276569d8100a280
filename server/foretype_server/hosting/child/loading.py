"""Opens the decoder that a setting asks for. Each heavy library is imported only where it is needed."""

from collections.abc import Callable

from foretype_models.errors import ForetypeError
from foretype_models.pretrained.drafter import Decoder
from foretype_server.hosting.machine import model_threads, suitable_models
from foretype_server.hosting.messages import Converted, Load
from foretype_server.hosting.source import Automatic, HubModel, ModelFolder, ServerAddress
from foretype_server.hosting.status import ModelState, ModelStatus
from foretype_server.hosting.store import converted_folder, is_whole

Send = Callable[[ModelStatus | Converted], None]


def load(request: Load, send: Send) -> Decoder | None:
    """Returns None if this process is to end, once it has sent the reason."""
    source = request.source
    if isinstance(source, ServerAddress):
        return _connect(source, send)
    best, *lesser = suitable_models() if isinstance(source, Automatic) else [source]
    send(ModelStatus(ModelState.LOADING, best.name))
    failure = None
    for model in (best, *lesser):  # a lesser one serves only if it is on the disk
        if is_whole(converted_folder(model)):
            return _open(model, send)
        from foretype_server.hosting.child.preparing import prepare

        try:
            if prepare(model, request.may_fetch and model is best, send):
                send(Converted())
                return None
        except ForetypeError as error:
            failure = failure or error
    if failure:
        raise failure
    send(ModelStatus(ModelState.ABSENT, best.name))
    return None


def _connect(address: ServerAddress, send: Send) -> Decoder:
    from foretype_models.pretrained.external.decoder import ServerDecoder

    decoder = ServerDecoder(address.url, may_use_proxy=not address.is_loopback)
    send(ModelStatus(ModelState.READY))
    return decoder


def _open(model: HubModel | ModelFolder, send: Send) -> Decoder:
    send(ModelStatus(ModelState.LOADING, model.name))
    from foretype_models.pretrained.onnx_decoder import OnnxDecoder

    decoder = OnnxDecoder(converted_folder(model), model_threads())
    send(ModelStatus(ModelState.READY, model.name))
    return decoder
