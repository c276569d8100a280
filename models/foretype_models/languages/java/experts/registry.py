"""Java's experts. A mixer consults those that it was fitted on."""

from foretype_models.experts.analogy.expert import Analogy
from foretype_models.experts.dynamic import DynamicExpert
from foretype_models.experts.expert import Expert
from foretype_models.experts.file_ngrams import FileNgrams
from foretype_models.experts.network import NetworkExpert
from foretype_models.experts.project_ngrams import ProjectNgrams
from foretype_models.experts.recent_edits import RecentEdits
from foretype_models.experts.usage import Usage
from foretype_models.languages.java.experts.comments import Comments
from foretype_models.languages.java.experts.order import Order
from foretype_models.languages.java.experts.resemblance import Resemblance
from foretype_models.languages.java.experts.structure import Structure
from foretype_models.languages.java.experts.templates import Templates
from foretype_models.ranking.expert_set import ExpertSet
from foretype_models.ranking.features import FeatureLayout
from foretype_models.ranking.mixer import SHIPPED_MIXER

EXPERTS: tuple[type[Expert], ...] = (
    NetworkExpert,
    DynamicExpert,
    FileNgrams,
    ProjectNgrams,
    Structure,
    Resemblance,
    Analogy,
    Templates,
    Usage,
    Order,
    Comments,
    RecentEdits,
)
LAYOUT = FeatureLayout(EXPERTS)


class JavaExperts(ExpertSet):
    experts, mixer = EXPERTS, SHIPPED_MIXER
