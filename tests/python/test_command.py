"""The command that pip installs."""

import importlib.metadata
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest


def run(*arguments, **options):
    return subprocess.run(arguments, capture_output=True, text=True, **options)


def test_it_prints_only_what_the_program_does(command):
    expected = (0, f"cuconform {importlib.metadata.version('cuconform')}\n", "")
    for start in ([command], [sys.executable, "-m", "cuconform"]):
        done = run(*start, "--version")
        assert (done.returncode, done.stdout, done.stderr) == expected


def test_it_runs_the_small_cases_of_the_quick_tier(command):
    done = run(command, "run", "--toolkit", "host", "--filter", "*/n=3,*", env={})
    assert done.returncode == 0, done.stderr
    summary = json.loads(Path(done.stdout.strip(), "run.json").read_text())
    assert summary["complete"] and summary["counts"]["pass"] > 1000


def test_the_exit_status_is_the_programs(command, standin):
    gemm = [command, "run", "--toolkit", standin, "--case", "cublasDgemm_v2/m=4,n=4,k=4"]
    assert run(*gemm).returncode == 0
    wrong = run(*gemm, env={**os.environ, "STANDIN_FAULT": "wrong"})
    assert wrong.returncode == 1
    assert f"{command}' run --toolkit" in wrong.stderr  # the command to replay it
    assert run(*gemm, "--no-such-option").returncode == 2
    assert run(*gemm, env={**os.environ, "STANDIN_INIT_ERROR": "100"}).returncode == 3


def test_it_tests_the_toolkit_of_its_own_environment(command, own_toolkit):
    done = run(command, "run", "--case", "cublasDgemm_v2/m=4,n=4,k=4",
               env={**os.environ, "STANDIN_FAULT": "wrong"})
    assert str(own_toolkit) in done.stderr


def test_audit_finds_its_library_and_passes_on_the_status(command, standin):
    program = [standin.parent / "audited_program", standin.parent / "libaudited_module.so", "gemm"]
    audit = [command, "audit", "--"]
    assert run(*audit, *program).returncode == 0
    wrong = run(*audit, *program, env={**os.environ, "STANDIN_FAULT": "wrong"})
    assert wrong.returncode == 1 and "WRONG: cublasDgemm_v2/" in wrong.stderr
    assert run(*audit, sys.executable, "-c", "raise SystemExit(7)").returncode == 7


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGPIPE, signal.SIGXFSZ])
def test_python_leaves_no_trace_in_the_process(command, number):
    environment = {"LANG": "C", "SETTING": "a=b"}
    with subprocess.Popen([command, "list"], stdout=subprocess.PIPE, env=environment) as listing:
        listing.stdout.readline()  # it now waits for us to read on
        process = Path("/proc", str(listing.pid))
        program = (process / "exe").resolve()
        variables = (process / "environ").read_text().split("\0")[:-1]
        listing.send_signal(number)
        assert listing.wait(timeout=30) == -number
    assert program.parts[-3:] == ("cuconform", "bin", "cuconform")
    # pip starts Python through a shell if its path has a space.
    assert {each for each in variables if not each.startswith("PWD=")} == {"LANG=C", "SETTING=a=b"}
