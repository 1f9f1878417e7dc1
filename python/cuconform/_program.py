"""Runs the program on behalf of the calling interpreter."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Collection, Sequence
from pathlib import Path

PROGRAM = Path(__file__).absolute().parent / "bin" / "cuconform"


class Error(Exception):
    """The program reached no verdict. The message is what it printed."""


class InvalidInput(Error, ValueError):
    """An argument is wrong, or an array is not valid for the routine: exit status 2."""


class CannotRun(Error, RuntimeError):
    """There is no GPU or toolkit, or the run could not be finished: exit status 3."""


def _environment() -> dict[str, str]:
    """Shows the program where this interpreter finds its libraries, whatever has been activated."""
    with_wheels = (
        folder for folder in sys.path if any(Path(folder).glob("nvidia/*/lib/libcublas.so*"))
    )
    is_conda = Path(sys.base_prefix, "conda-meta").is_dir()
    return {
        **os.environ,
        "VIRTUAL_ENV": os.path.abspath(next(with_wheels, sys.prefix)),
        "CONDA_PREFIX": sys.base_prefix if is_conda else "",
    }


def run(
    arguments: Sequence[str], answers: Collection[int] = (0,)
) -> subprocess.CompletedProcess[str]:
    """Raises an `Error` unless the exit status is one of `answers`."""
    done = subprocess.run(
        [PROGRAM, *arguments],
        env=_environment(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode in answers:
        return done
    message = done.stderr.strip()
    if done.returncode < 0:
        message += f"\ncuconform was ended by signal {-done.returncode}."
    raise (InvalidInput if done.returncode == 2 else CannotRun)(message.strip())
