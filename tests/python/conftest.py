"""These tests are for an installed wheel, and tests/wheel_test.sh runs them."""

import os
import shutil
import sysconfig
import tempfile
from pathlib import Path

import pytest

STANDIN = Path(os.environ["CUCONFORM_BUILD"], "tests/standin")


@pytest.fixture(autouse=True)
def temporary_folder(tmp_path, monkeypatch):
    """Each test has an empty working folder, and this empty folder for temporary files."""
    for name in ("work", "temporary"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    return tmp_path / "temporary"


@pytest.fixture
def command():
    return Path(sysconfig.get_path("scripts"), "cuconform")


@pytest.fixture
def standin(monkeypatch):
    """The stand-in's toolkit, with its driver in reach."""
    monkeypatch.setenv("LD_LIBRARY_PATH", str(STANDIN / "driver"))
    return STANDIN / "toolkit"


@pytest.fixture
def own_toolkit(standin, tmp_path, monkeypatch):
    """The stand-in as wheels of this interpreter, while another environment is activated."""
    other = tmp_path / "other"
    shutil.copytree(standin, other / "lib/python3.99/site-packages/nvidia/cu13/lib", symlinks=True)
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        monkeypatch.setenv(name, str(other))
    nvidia = Path(sysconfig.get_path("purelib"), "nvidia")
    nvidia.mkdir()  # fails rather than touch real wheels
    shutil.copytree(standin, nvidia / "cu13/lib", symlinks=True)
    yield (nvidia / "cu13").resolve()
    shutil.rmtree(nvidia)
