"""The pretrained model's benchmark runs and gets real answers. How fast they came is never checked."""

import json
import subprocess
import sys
from pathlib import Path

from benchmarks.files import write_files

BODY = "        out.writeInt(width);\n        out.writeInt(height);\n"
METHOD = "    void {}(java.io.DataOutput out, int width, int height) {{\n" + BODY + "    }}\n\n"
SOURCE = "class Shape {\n" + "".join(map(METHOD.format, ("save", "send", "store", "copy"))) + "}\n"


def test_llama_cpp_writes_repeated_lines_and_the_model_adds_memory(small_model, tmp_path):
    write_files(tmp_path, {"a/Shape.java": SOURCE, "b/Shape.java": SOURCE})
    options = [f"--model={small_model}", "--places=2", "--keys=1", "--gap=0.001"]
    command = [sys.executable, "-m", "benchmarks.pretrained", tmp_path, *options]
    figures = json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[2]))
    assert figures["line"]["lines"] == 4 and figures["line"]["right"]["llama.cpp"] >= 2
    assert figures["memory"]["on"] > figures["memory"]["off"] + 50
    assert figures["list"]["on"] > 0 and figures["model"] == small_model
