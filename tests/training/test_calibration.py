import json

from benchmarks.files import write_files
from foretype_models.completion.ghost.calibration import WEIGHTS
from foretype_training.train.calibration import fit_calibration

OLD = "class A {\n  int size;\n  A(int size) {\n    this.size = size;\n  }\n  void f(A other) {\n%s  }\n}\n"


def test_it_finds_the_rate_at_which_tokens_come():
    features = [1.0] + [0.0] * (len(WEIGHTS) - 1)
    assert fit_calibration([(features, True)] * 300 + [(features, False)] * 100)["any token"] == 1.08


def test_the_command_learns_from_changes_and_from_constructors(train, tmp_path):
    for number in range(4):
        texts = {"old": OLD % "", "new": OLD % f"    other.size = size + {number};\n"}
        write_files(
            tmp_path, {f"{side}/p{number}/A.java": f"package p{number};\n{it}" for side, it in texts.items()}
        )
    weights = json.loads(train("calibration", tmp_path).stdout)
    assert list(weights) == list(WEIGHTS) and weights["log odds"] > 0 and weights["template"] > 0
