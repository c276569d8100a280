"""What ranking asks of a language: its experts, and the mixer that was fitted on them."""

from pathlib import Path

from foretype_models.experts.analogy.expert import Analogy
from foretype_models.experts.expert import Expert
from foretype_models.experts.file_ngrams import FileNgrams
from foretype_models.experts.project_ngrams import ProjectNgrams
from foretype_models.experts.recent_edits import RecentEdits
from foretype_models.ranking.mixer import SHIPPED_MIXER
from foretype_models.text.language import Service


class ExpertSet(Service):
    experts: tuple[type[Expert], ...] = (FileNgrams, ProjectNgrams, Analogy, RecentEdits)
    mixer: Path = SHIPPED_MIXER
