"""Fine-tunes a dynamic copy on a project's files as the server does, and keeps it for later runs."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from foretype_models import adaptation, network
from foretype_models.adaptation.state import Adaptation
from foretype_models.baselines.pointer.checkpoint import PointerCheckpoint
from foretype_models.project.record import FileRecord


def fine_tune(
    static: PointerCheckpoint, start: Adaptation, records: Sequence[FileRecord], quiet: bool
) -> Adaptation:
    from foretype_models.adaptation.learner import Learner  # torch is slow to import

    learner = Learner(static, start)
    with tqdm(desc="learning", unit=" tokens", leave=False, disable=quiet or None) as bar:
        for progress in learner.learn(records):
            bar.total = progress.total
            bar.update(progress.done - bar.n)
    return learner.adaptation


def cached_copy(
    static: PointerCheckpoint, records: Sequence[FileRecord], cache: Path, quiet: bool
) -> Adaptation:
    """What fine-tuning on `records` gives. It is read from the folder `cache` if it has been made before."""
    stored = cache / f"{_training_digest(static, records)}.safetensors"
    if not stored.exists():
        fine_tune(static, Adaptation(static.digest), records, quiet).save(stored)
    # Storing rounds the weights, so a first run reads them back as a later one will.
    return Adaptation.load(stored, static)


def _training_digest(static: PointerCheckpoint, records: Sequence[FileRecord]) -> str:
    """The cache key of a dynamic copy. It covers the training code too, so that no entry is ever stale."""
    digest = hashlib.sha256(static.digest.encode())
    for folder in (*adaptation.__path__, *network.__path__):
        for source in sorted([*Path(folder).rglob("*.py"), *Path(folder).glob("*.txt")]):
            digest.update(source.read_bytes())
    for record in records:
        digest.update(f"{' '.join(record.tokens())}\n".encode(errors="replace"))
    return digest.hexdigest()[:32]
