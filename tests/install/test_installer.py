"""scripts/install, which the README and both plugins run. test_neovim_install.py runs it to the end."""

import subprocess
import sys
import venv
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
INSTALLER = CHECKOUT / "scripts" / "install"


def run(*command):
    return subprocess.run(command, capture_output=True, text=True)


def install_nothing(folder, *options):
    """Gets as far as pip, which is given nothing that it can find."""
    return run(sys.executable, INSTALLER, "--into", folder, *options, "--no-index", "no-such-package").stderr


def test_a_working_environment_is_kept_and_a_broken_one_made_anew(new_environment):
    folder, options = new_environment(), ["--unless-working", "--may-replace"]
    (folder / "mark").touch()
    assert run(sys.executable, INSTALLER, "--into", folder, *options).returncode == 0
    assert (folder / "mark").exists()

    (folder / "bin" / "python").unlink()
    (folder / "bin" / "python").symlink_to(folder / "a Python that was removed")
    assert "pip could not install" in install_nothing(folder, *options)
    assert not (folder / "mark").exists()
    assert (folder / "bin" / "python").exists()


def test_the_users_own_environment_gets_pip_and_is_never_cleared(tmp_path):
    venv.create(tmp_path, symlinks=True)
    (tmp_path / "mine").touch()
    assert "pip could not install" in install_nothing(tmp_path)
    (tmp_path / "bin" / "python").unlink()
    assert "does not clear what it did not make" in install_nothing(tmp_path)
    assert (tmp_path / "mine").exists()


def test_a_broken_environment_that_the_script_made_is_made_anew(tmp_path):
    install_nothing(tmp_path)
    (tmp_path / "bin" / "python").unlink()
    assert "pip could not install" in install_nothing(tmp_path)
    assert (tmp_path / "bin" / "python").exists()


def test_a_folder_of_other_things_is_not_cleared(tmp_path):
    (tmp_path / "notes.txt").touch()
    done = run(sys.executable, INSTALLER, "--into", tmp_path)
    assert (done.returncode, [it.name for it in tmp_path.iterdir()]) == (1, ["notes.txt"])
    assert "is not a Python environment" in done.stderr


def test_an_old_python_is_refused(tmp_path):
    as_old = (
        "import runpy, sys, venv; sys.version_info = (3, 10); runpy.run_path(sys.argv.pop(1), {}, '__main__')"
    )
    done = run(sys.executable, "-c", as_old, INSTALLER, "--into", tmp_path / "new")
    assert done.stderr.startswith("Foretype needs Python 3.11 or later")
    assert not any(tmp_path.iterdir())
