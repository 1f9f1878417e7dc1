"""`cuconform bugs` as a function."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass
from typing import Literal

from ._program import CannotRun, run

Harm = Literal[
    "wrong-result", "crash-or-corruption", "wrong-on-special-input", "refusal", "status-only"
]


@dataclass(frozen=True)
class Bug:
    """A known bug that a toolkit has, or may have."""

    id: str
    title: str
    harm: Harm
    state: Literal["expected", "possible"]
    library: str
    version: str  # of that library in the toolkit
    symbols: tuple[str, ...]
    functions: tuple[str, ...]  # of PyTorch and CuPy, which call those symbols
    architectures: tuple[str, ...]  # empty if it is not limited to some GPUs
    workaround: str | None


def _first_toolkit() -> str:
    report = json.loads(run(["doctor", "--json"], answers=(0, 3)).stdout)
    if not report["toolkits"]:
        raise CannotRun(" ".join(f"{each['cause']} {each['fix']}" for each in report["problems"]))
    return str(report["toolkits"][0]["root"])


def bugs(
    *filters: str, toolkit: str | os.PathLike[str] | None = None, harm: Harm | None = None
) -> list[Bug]:
    """Lists the known bugs that a toolkit has or may have, the most harmful first. Needs no GPU.

    Each filter is a glob for a bug's id, a symbol, a routine or a function such as "torch.mm".
    `toolkit` is a path or a release such as "12.8"; by default it is this interpreter's.
    """
    arguments = ["bugs", "--json", "--toolkit"]
    arguments.append(_first_toolkit() if toolkit is None else os.fspath(toolkit))
    arguments += [f"--filter={glob}" for glob in filters]
    if harm is not None:
        arguments.append(f"--harm={harm}")
    return [
        Bug(
            id=bug["id"],
            title=bug["symptom"],
            harm=bug["harm"],
            state=bug["state"],
            library=bug["library"],
            version=bug["version"],
            symbols=tuple(bug["symbols"]),
            functions=tuple(bug["functions"]),
            architectures=tuple(bug["architectures"]),
            workaround=bug["workaround"],
        )
        for bug in json.loads(run(arguments).stdout)["bugs"]
        if bug["state"] in ("expected", "possible")
    ]
