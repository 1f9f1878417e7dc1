"""`cuconform check` as a function."""

from __future__ import annotations

import json
import numbers
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from ._arrays import save
from ._program import run


@dataclass(frozen=True)
class KnownBug:
    """The cause of a wrong answer."""

    id: str
    title: str
    workaround: str | None


@dataclass(frozen=True)
class Routine:
    """What one of the library's routines made of the arrays."""

    symbol: str
    type: str
    axes: str
    toolkit: str | None  # None for an output that you gave
    result: Literal["right", "wrong", "invalid-input", "skipped", "unavailable"]
    check: str | None  # the one that failed
    known_bug: KnownBug | None
    detail: str


@dataclass(frozen=True)
class Result:
    """It is true if no answer is wrong, and prints as the command would."""

    ok: bool
    routines: tuple[Routine, ...]
    warnings: tuple[str, ...]
    notes: tuple[str, ...]
    run: Path | None  # for `cuconform repro`, if the library is wrong; it has a copy of the arrays
    text: str = field(repr=False)

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return self.text


def _routine(entry: Mapping[str, Any]) -> Routine:
    bug = entry["known_bug"]
    return Routine(
        symbol=entry["symbol"],
        type=entry["type"],
        axes=entry["axes"],
        toolkit=entry["toolkit"],
        result=entry["result"],
        check=entry["check"],
        known_bug=bug and KnownBug(bug["id"], bug["title"], bug["workaround"] or None),
        detail=entry["detail"],
    )


def _file_options(option: str, arrays: object, folder: Path) -> Iterator[str]:
    """Saves a mapping of arrays by name, a tuple of them in order, or just one."""
    if isinstance(arrays, Mapping):
        for name, array in arrays.items():
            # The program judges the name, which must not lead out of the folder before that.
            stem = "".join(filter(str.isalnum, name))
            yield f"--{option}={name}={save(array, folder / f'{option}_{stem}')}"
    else:
        for number, array in enumerate(arrays if isinstance(arrays, tuple) else [arrays], 1):
            yield f"--{option}={save(array, folder / f'{option}{number}')}"


def check(
    routine: str,
    /,
    *inputs: object,
    output: object = None,
    toolkit: str | os.PathLike[str] | None = None,
    **named: object,
) -> Result:
    """Says whether the library's answers for these arrays are right.

    `routine` is an operation such as "eigh", or a symbol. The arrays may be NumPy's, PyTorch's or
    CuPy's, on any device. A keyword gives an input by name if it is an array (B=b), and an option
    if it is a string or a number (uplo="U"). `toolkit` is a path, or "host" for the host control;
    by default it is this interpreter's.

    With `output`, no library is called, and that answer is judged instead. It is an array, a tuple
    of arrays, or a mapping from names to arrays.

    Raises `InvalidInput` or `CannotRun` if there is no verdict.
    """
    axes = {key: value for key, value in named.items() if isinstance(value, (str, numbers.Number))}
    arrays = {key: value for key, value in named.items() if key not in axes}
    folder = Path(tempfile.mkdtemp(prefix="cuconform-"))  # which only this user can read
    kept = None
    try:
        with tempfile.TemporaryDirectory(dir=folder) as files:
            arguments = ["check", routine, *(f"{key}={value}" for key, value in axes.items())]
            arguments += ["--json", f"--out={folder}"]
            arguments += _file_options("input", inputs, Path(files))
            arguments += _file_options("input", arrays, Path(files))
            if output is not None:
                arguments += _file_options("output", output, Path(files))
            if toolkit is not None:
                arguments += ["--toolkit", os.fspath(toolkit)]
            done = run(arguments, answers=(0, 1))
        report = json.loads(done.stdout)
        routines = tuple(map(_routine, report["routines"]))
        if any(each.result == "wrong" and each.toolkit for each in routines):
            kept = Path(report["run"][0])
        # The program names the run's folder, which is about to go unless it is kept.
        lines = (line for line in done.stderr.splitlines() if kept or line not in report["run"])
        return Result(
            ok=done.returncode == 0,
            routines=routines,
            warnings=tuple(report["warnings"]),
            notes=tuple(report["notes"]),
            run=kept,
            text="\n".join(lines).strip(),
        )
    finally:
        if kept is None:
            shutil.rmtree(folder)
