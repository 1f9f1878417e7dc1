"""cuconform.bugs."""

import json
import subprocess

import pytest

import cuconform


def test_it_lists_what_the_command_expects_or_finds_possible(command):
    listing = json.loads(subprocess.check_output([command, "bugs", "--json", "--toolkit", "12.8"]))
    states = {bug["id"]: bug["state"] for bug in listing["bugs"]}
    affecting = [(name, state) for name, state in states.items() if state != "not-expected"]
    assert 0 < len(affecting) < len(states)
    assert [(bug.id, bug.state) for bug in cuconform.bugs(toolkit="12.8")] == affecting


def test_filters_narrow_the_list():
    bugs = cuconform.bugs("torch.linalg.eigh", toolkit="13.0", harm="wrong-result")
    assert all("torch.linalg.eigh" in bug.functions and bug.harm == "wrong-result" for bug in bugs)
    bug = next(bug for bug in bugs if bug.id == "syevd-vectors-not-orthogonal")
    assert bug.library == "cusolver" and "cusolverDnDsyevd" in bug.symbols


def test_a_misspelt_filter_does_not_read_as_no_bug():
    with pytest.raises(cuconform.InvalidInput, match="matches no known bug"):
        cuconform.bugs("torch.linalg.eihg", toolkit="13.0")


def test_it_uses_the_toolkit_of_this_interpreter(own_toolkit, monkeypatch):
    monkeypatch.setenv("STANDIN_CUSOLVER_VERSION", "12.0.3")
    assert {bug.version for bug in cuconform.bugs() if bug.library == "cusolver"} == {"12.0.3"}
    # The activated environment has the same toolkit, and it is whole.
    (own_toolkit / "lib/libcusolver.so.12").write_bytes(b"damaged")
    with pytest.raises(cuconform.CannotRun, match="cannot be loaded"):
        cuconform.bugs()
