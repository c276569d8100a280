"""Runs a search's trials. Killed and started again, it goes on inside the trial that was running."""

import math
import sqlite3
import zlib
from pathlib import Path

import optuna
from filelock import FileLock, Timeout
from optuna.distributions import distribution_to_json
from optuna.trial import TrialState

from foretype_models.errors import ForetypeError
from foretype_models.tensors.tensor_file import TensorFormat, write_atomically
from foretype_training.data.corpus import Corpus
from foretype_training.train.config import Start
from foretype_training.train.distributed import ProcessGroup
from foretype_training.train.fit import DivergedError, TrainingRun
from foretype_training.train.run_folder import BEST, RESUME, differing_part, origin_of
from foretype_training.train.search.space import Space

FORMAT = TensorFormat("search", 1)
BEST_CONFIG = "best.toml"
_ORIGIN, _STORAGE, _STUDY = "search.safetensors", "optuna.sqlite", "foretype"
_RANDOM_TRIALS = 6  # before the sampler starts to follow the results
_UNPRUNED_TRIALS = 3


def search(corpus: Corpus, space: Space, folder: Path, start: Start, trials: int) -> None:
    """Runs trials until the folder holds `trials` of them, and writes the best config."""
    if ProcessGroup().count > 1:
        raise ForetypeError("a search runs in one process: start it without torchrun")
    _claim(folder, corpus, space, start)
    try:
        with FileLock(folder / "search.lock", timeout=0):
            _Search(corpus, space, folder, start).run(trials)
    except Timeout as error:
        raise ForetypeError(f"another search is running in {folder}") from error


class _Search:
    def __init__(self, corpus: Corpus, space: Space, folder: Path, start: Start) -> None:
        self._corpus, self._space, self._folder, self._start = corpus, space, folder, start
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        # A path can hold characters that mean something in a URL, so it stays out of this one.
        connect = {"creator": lambda: sqlite3.connect(folder / _STORAGE)}
        self._storage = optuna.storages.RDBStorage("sqlite://", engine_kwargs=connect)
        self._study = optuna.create_study(
            storage=self._storage,
            study_name=_STUDY,
            pruner=optuna.pruners.MedianPruner(_UNPRUNED_TRIALS),
            load_if_exists=True,
        )
        if not self._study.trials:
            self._study.enqueue_trial(space.base_values())

    def run(self, trials: int) -> None:
        while (number := sum(trial.state.is_finished() for trial in self._study.trials)) < trials:
            trial = self._trial(number)
            print(f"trial {trial.number}: {self._run_trial(trial)}", flush=True)
            (self._folder_of(trial.number) / RESUME).unlink(missing_ok=True)
            self._write_best()
        if not (best := self._write_best()):
            raise ForetypeError("every trial diverged: search lower learning rates")
        print(f"best: trial {best.number}, held-out loss {best.value:.4f}")
        print(f"best config: {self._folder / BEST_CONFIG}")
        print(f"best checkpoint: {self._folder_of(best.number) / BEST}")

    def _trial(self, number: int) -> optuna.Trial:
        """Resumes or draws a trial. The sampler is seeded for each, so a restart draws the same values."""
        seed = zlib.crc32(f"{self._space.base.seed}/{number}".encode())
        self._study.sampler = optuna.samplers.TPESampler(seed=seed, n_startup_trials=_RANDOM_TRIALS)
        if running := self._study.get_trials(states=[TrialState.RUNNING]):
            study_id = self._storage.get_study_id_from_name(_STUDY)
            trial_id = self._storage.get_trial_id_from_study_id_trial_number(study_id, number)
            if running[0].params.keys() == self._space.distributions.keys():
                return optuna.Trial(self._study, trial_id)
            self._study.tell(number, state=TrialState.FAIL)  # killed while its values were being drawn
        return self._study.ask(self._space.distributions)

    def _run_trial(self, trial: optuna.Trial) -> str:
        reported = self._study.trials[trial.number].intermediate_values

        def watch(step: int, loss: float) -> None:
            if step not in reported:
                trial.report(loss, step)
            if step < config.steps and trial.should_prune():
                raise optuna.TrialPruned(f"pruned at step {step}")

        config = self._space.config_with(trial.params)
        values = ", ".join(
            f"{key} = {value:.4g}" if isinstance(value, float) else f"{key} = {value}"
            for key, value in sorted(trial.params.items())
        )
        run = TrainingRun(self._corpus, config, self._folder_of(trial.number), self._start, self._space.base)
        try:
            run.fit(watch)
            if not math.isfinite(run.progress.best_loss):
                raise DivergedError
        except optuna.TrialPruned as pruned:
            self._study.tell(trial, state=TrialState.PRUNED)
            return f"{pruned} with {values}"
        except DivergedError:
            self._study.tell(trial, state=TrialState.FAIL)
            return f"diverged with {values}"
        self._study.tell(trial, run.progress.best_loss)
        return f"held-out loss {run.progress.best_loss:.4f} with {values}"

    def _write_best(self) -> optuna.trial.FrozenTrial | None:
        if not self._study.get_trials(states=[TrialState.COMPLETE]):
            return None
        best = self._study.best_trial
        write_atomically(self._folder / BEST_CONFIG, self._space.config_with(best.params).as_toml().encode())
        return best

    def _folder_of(self, number: int) -> Path:
        return self._folder / f"trial-{number}"


def _claim(folder: Path, corpus: Corpus, space: Space, start: Start) -> None:
    """Marks an empty folder as this search's, and refuses one that holds anything else."""
    ranges = {key: distribution_to_json(allowed) for key, allowed in space.distributions.items()}
    origin = {**origin_of(space.base, corpus, start), "space": ranges}
    if (folder / _ORIGIN).exists():
        if part := differing_part(FORMAT.read(folder / _ORIGIN).header, origin):
            raise ForetypeError(f"{folder} holds a search with another {part}: choose a new folder")
    elif folder.exists() and any(folder.iterdir()):
        raise ForetypeError(f"{folder} is not empty and holds no search: choose a new folder")
    else:
        folder.mkdir(parents=True, exist_ok=True)
        FORMAT.write(folder / _ORIGIN, origin, {})
