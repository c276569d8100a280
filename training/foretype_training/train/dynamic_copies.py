"""Has a dynamic copy learn files as the server's does, and keeps it for later runs."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from tqdm import tqdm

from foretype_models import network
from foretype_models.network.dynamic.learner import learn
from foretype_models.network.dynamic.passages import unlearned, within_limit
from foretype_models.network.dynamic.state import LearnedState
from foretype_models.network.inference import AttentiveWeights
from foretype_models.project.record import FileRecord


def fine_tune(
    weights: AttentiveWeights | None, state: LearnedState, files: Mapping[str, FileRecord], quiet: bool = True
) -> LearnedState:
    """Learns what is new in `files`, which come most important first. No weights have no copy."""
    if weights and (parts := list(unlearned(within_limit(files), state.passages))):
        tokens = sum(it.size for it in parts)
        with tqdm(desc="learning", total=tokens, unit=" tokens", leave=False, disable=quiet or None) as bar:
            for progress in learn(weights, state, parts):
                bar.update(round(progress.share * tokens) - bar.n)
                state = progress.state or state
    return state


def cached_state(
    weights: AttentiveWeights | None, files: Mapping[str, FileRecord], cache: Path, quiet: bool = True
) -> LearnedState:
    """What learning `files` gives. It is read from the folder `cache` if it has been made before."""
    blank = LearnedState.blank(weights)
    stored = cache / f"{_training_digest(blank.base, files)}.safetensors"
    if not stored.exists():
        fine_tune(weights, blank, files, quiet).save(stored)
    return LearnedState.load(stored, weights)


def _training_digest(base: str, files: Mapping[str, FileRecord]) -> str:
    """The cache key of a dynamic copy. It covers the network's code too, so that no entry is stale."""
    digest = hashlib.sha256(base.encode())
    for source in sorted(Path(network.__file__).parent.rglob("*.py")):
        digest.update(source.read_bytes())
    for key, record in files.items():
        digest.update(f"{key} {' '.join(record.tokens())}\n".encode(errors="replace"))
    return digest.hexdigest()[:32]
