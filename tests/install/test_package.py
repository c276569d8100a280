"""The package as users get it: built, and installed outside the checkout."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]


def run(*command, **options):
    result = subprocess.run([sys.executable, *command], capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run("-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, CHECKOUT)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_the_weights_in_under_30_mb(wheel):
    assert "foretype_models/weights/attentive.safetensors" in zipfile.ZipFile(wheel).namelist()
    assert wheel.stat().st_size < 30_000_000


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_offers_println(source, wheel, tmp_path):
    site = tmp_path / "site"
    package = wheel if source == "wheel" else f"git+{CHECKOUT.as_uri()}"
    run("-m", "pip", "install", "--no-deps", "--target", site, package)
    (tmp_path / "Hello.java").write_text("class Hello {\n  void greet() {\n    System.out.\n  }\n}\n")
    options = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(site)}}
    assert run("-c", "import foretype_models as m; print(m.__file__)", **options).startswith(str(site))
    assert "println" in run(
        site / "bin" / "foretype", "complete", "Hello.java", "--at", "3:16", "--top", "1", **options
    )


@pytest.mark.parametrize("python", ["3.11", "3.15"])
@pytest.mark.parametrize("system", ["pc-windows-msvc", "apple-darwin", "manylinux_2_28"])
@pytest.mark.parametrize("processor", ["x86_64", "aarch64"])
def test_every_dependency_has_a_wheel_for(processor, system, python):
    target = [f"--python-platform={processor}-{system}", f"--python-version={python}", "--only-binary=:all:"]
    resolved = run("-m", "uv", "pip", "compile", "pyproject.toml", "-cconstraints.txt", *target, cwd=CHECKOUT)
    assert "\nnumpy==" in resolved
    has_model = python == "3.11" and (processor, system) != ("aarch64", "pc-windows-msvc")
    assert ("\nonnxruntime==" in resolved) == has_model
    assert "\ntorch==" not in resolved
