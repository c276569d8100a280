"""What ranking asks of a language: its experts, and the mixer that was fitted on them."""

from pathlib import Path

from foretype_models.experts.expert import Expert
from foretype_models.ranking.mixer import SHIPPED_MIXER
from foretype_models.text.language import Service


class ExpertSet(Service):
    experts: tuple[type[Expert], ...]
    mixer: Path = SHIPPED_MIXER
