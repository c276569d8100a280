"""The papers' models as files. Nothing here imports torch."""

from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from foretype_models.baselines.cache import Cached
from foretype_models.baselines.committee import Committee, CommitteeMember
from foretype_models.baselines.kneser_ney import KneserNey, NgramTable
from foretype_models.baselines.language_model import ClosedVocabulary, LanguageModel, Preprocessing
from foretype_models.baselines.layers import Design
from foretype_models.baselines.pointer.checkpoint import PointerCheckpoint
from foretype_models.baselines.pointer.language_model import PointerModel
from foretype_models.baselines.recurrent import Recurrent
from foretype_models.errors import ForetypeError
from foretype_models.tensors.tensor_file import TensorFormat

FORMAT = TensorFormat("language model", 1)
Json = dict[str, Any]


is_papers_model = FORMAT.holds


def load_language_model(path: Path) -> LanguageModel:
    """One of the papers' models, or a checkpoint of the pointer network."""
    if not is_papers_model(path):
        return PointerModel(PointerCheckpoint.load(path))
    contents = FORMAT.read(path)
    header = contents.header
    try:
        shared = ClosedVocabulary(header["words"]), Preprocessing(**header["preprocessing"])
        return _assemble(header["model"], contents.tensors, shared)
    except (KeyError, TypeError, ValueError) as error:
        raise ForetypeError(f"{path} is damaged: its parts do not fit together ({error})") from error


def save_language_model(model: LanguageModel, path: Path, origin: Json | None = None) -> None:
    """`origin` says how it was trained."""
    if isinstance(model, PointerModel):
        model.checkpoint.save(path)
        return
    tensors: Json = {}
    header = {"words": model.vocabulary.words, "preprocessing": asdict(model.preprocessing)}
    FORMAT.write(path, {**header, "model": _describe(model, tensors), "origin": origin or {}}, tensors)


def _describe(model: LanguageModel, tensors: Json) -> Json:
    """Moves the arrays into `tensors`, and leaves their names in their places."""

    def stored(arrays: Json) -> dict[str, str]:
        names = {name: f"{len(tensors)}/{name}" for name in arrays}
        tensors.update({names[name]: array for name, array in arrays.items()})
        return names

    match model:
        case KneserNey():
            tables = [
                {part.name: getattr(order, part.name) for part in fields(NgramTable)}
                for order in model.orders
            ]
            return {"kind": "ngram", "orders": [stored(table) for table in tables]}
        case Recurrent():
            return {"kind": "network", "design": asdict(model.design), "weights": stored(model.weights)}
        case Cached():
            base = _describe(model.base, tensors)
            return {"kind": "cached", "base": base, "size": model.size, "weight": model.weight}
        case Committee():
            members = [[_describe(each.model, tensors), each.weight, each.static] for each in model.members]
            return {"kind": "committee", "members": members}
    raise TypeError(f"a {type(model).__name__} cannot be stored")


def _assemble(part: Json, tensors: Json, shared: tuple[ClosedVocabulary, Preprocessing]) -> LanguageModel:
    def arrays(names: dict[str, str]) -> Json:
        return {name: tensors[stored] for name, stored in names.items()}

    match part["kind"]:
        case "ngram":
            return KneserNey(*shared, [NgramTable(**arrays(names)) for names in part["orders"]])
        case "network":
            return Recurrent(*shared, Design(**part["design"]), arrays(part["weights"]))
        case "cached":
            return Cached(_assemble(part["base"], tensors, shared), part["size"], part["weight"])
        case "committee":
            return Committee(
                [CommitteeMember(_assemble(each, tensors, shared), *rest) for each, *rest in part["members"]]
            )
    raise ValueError(f"no kind of model is named {part['kind']}")
