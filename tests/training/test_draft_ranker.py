import numpy as np

from benchmarks.files import write_files
from foretype_models.completion.ghost.draft_ranker import DraftRanker
from foretype_models.completion.ghost.rivals import FEATURE_NAMES
from foretype_training.train.draft_ranker.fitting import fit_draft_ranker

CODE = "class A {\n  int size;\n  void f(A other, int[] values) {\n%s  }\n}\n"
LOOP = "    for (int i = 0; i < values.length; i++) {\n      other.size += values[i];\n    }\n"


def test_it_finds_the_rate_at_which_each_rival_is_right():
    rivals = np.full((2, len(FEATURE_NAMES)), 3, np.float32)
    rivals[:, FEATURE_NAMES.index("drafted")] = 1, 0
    ranker = fit_draft_ranker([(rivals, 0)] * 600 + [(rivals, 1)] * 100 + [(rivals, 2)] * 300)
    assert np.allclose(ranker.probabilities(rivals), [0.6, 0.1], atol=0.02)


def test_the_command_learns_to_trust_a_model_that_is_right(train, converted_model, tmp_path):
    for number in range(4):
        texts = {"old": CODE % "", "new": CODE % LOOP}
        write_files(
            tmp_path, {f"{side}/A{number}.java": it.replace("A", f"A{number}") for side, it in texts.items()}
        )
    out = tmp_path / "ranker.safetensors"
    done = train("draft-ranker", tmp_path, "--models", converted_model, "--examples", "60", "--out", out)
    assert "60 examples" in done.stdout, done.stderr
    assert DraftRanker.load(out).direct[FEATURE_NAMES.index("draft, at least")] > 0
