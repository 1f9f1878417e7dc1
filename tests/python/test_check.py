"""cuconform.check, on the host control and the stand-in."""

import os
import signal
import stat
import subprocess
import sys
from pathlib import Path

import numpy
import pytest

import cuconform

ONES = numpy.ones((17, 17))
POSITIVE = ONES + numpy.eye(17)


def results(result):
    return {routine.symbol: routine.result for routine in result.routines}


def test_a_right_answer_is_true_and_leaves_nothing_behind(temporary_folder, capfd):
    result = cuconform.check("eigh", POSITIVE, toolkit="host")
    assert result and result.run is None
    assert results(result)["cusolverDnDsyevd"] == "right"
    assert {routine.type for routine in result.routines} == {"float64"}
    assert "cusolverDnDsyevd" in str(result) and str(temporary_folder) not in str(result)
    assert os.listdir() == os.listdir(temporary_folder) == []
    assert capfd.readouterr() == ("", "")


def test_a_wrong_answer_keeps_a_private_run_for_repro(standin, command, monkeypatch):
    monkeypatch.setenv("STANDIN_FAULT", "wrong")
    result = cuconform.check("cusolverDnDsyevd", POSITIVE, toolkit=standin)
    assert not result and result.routines[0].result == "wrong" and result.routines[0].check
    assert os.listdir() == []
    private = next(each for each in result.run.parents if each.name.startswith("cuconform-"))
    assert stat.S_IMODE(private.stat().st_mode) == 0o700
    assert len(os.listdir(private)) == 1  # the files that were handed over are gone
    subprocess.run([command, "repro", result.run, "--out", "report"], check=True)
    assert "cusolverDnDsyevd" in Path("report/REPORT.md").read_text()


def test_a_known_bug_is_wrong_too_and_has_its_workaround(standin, monkeypatch):
    monkeypatch.setenv("STANDIN_FAULT", "repeat-vector")
    monkeypatch.setenv("STANDIN_CUSOLVER_VERSION", "11.4.1")
    result = cuconform.check("cusolverDnDsyevd", ONES, toolkit=standin)
    bug = result.routines[0].known_bug
    [listed] = cuconform.bugs(bug.id, toolkit=standin)
    assert not result and bug.workaround
    assert (bug.title, bug.workaround) == (listed.title, listed.workaround)


def test_it_uses_the_toolkit_of_this_interpreter(own_toolkit, monkeypatch):
    monkeypatch.setenv("STANDIN_FAULT", "wrong")
    monkeypatch.setenv("STANDIN_FAULT_IN", str(own_toolkit))
    assert results(cuconform.check("eigh", POSITIVE))["cusolverDnDsyevd"] == "wrong"


def test_keywords_give_options_and_named_inputs():
    a, b = numpy.ones((2, 3)), numpy.ones((5, 3))
    result = cuconform.check("cublasDgemm_v2", B=b, A=a, transb="T", alpha=2, toolkit="host")
    assert result.routines[0].axes == "m=2,n=5,k=3,transb=T,alpha=2"


def test_an_output_is_judged_in_place_of_the_library(temporary_folder):
    values, vectors = answer = numpy.linalg.eigh(POSITIVE)
    assert cuconform.check("eigh", POSITIVE, output=answer)
    assert cuconform.check("eigh", POSITIVE, output={"V": vectors, "W": values})
    wrong = cuconform.check("eigh", POSITIVE, output=(values + 1, vectors))
    assert not wrong and wrong.routines[0].toolkit is None
    assert wrong.run is None and os.listdir(temporary_folder) == []


def test_warnings_and_notes_are_passed_on():
    assert "symmetric" in cuconform.check("eigh", numpy.triu(ONES), toolkit="host").warnings[0]
    assert "rank 1 of 17" in cuconform.check("lu", ONES, toolkit="host").notes[0]


@pytest.mark.parametrize(
    "routine, array, cause",
    [
        ("eihg", ONES, "eigh"),
        ("eigh", ONES[:3], "3x17"),
        ("eigh", ONES * numpy.nan, "finite"),
        ("cholesky", -POSITIVE, "positive definite"),
        ("inv", ONES, "singular"),
    ],
)
def test_invalid_input_raises_and_leaves_nothing_behind(routine, array, cause, temporary_folder):
    with pytest.raises(cuconform.InvalidInput, match=cause):
        cuconform.check(routine, array, toolkit="host")
    assert os.listdir() == os.listdir(temporary_folder) == []


def test_without_a_gpu_there_is_no_verdict(standin, temporary_folder, monkeypatch):
    monkeypatch.setenv("STANDIN_INIT_ERROR", "100")
    with pytest.raises(cuconform.CannotRun, match="GPU"):
        cuconform.check("eigh", POSITIVE, toolkit=standin)
    assert os.listdir(temporary_folder) == []


def test_an_interruption_leaves_nothing_behind(standin, temporary_folder, monkeypatch):
    monkeypatch.setenv("STANDIN_FAULT", "hang")
    earlier = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.alarm(2)
    try:
        with pytest.raises(KeyboardInterrupt):
            cuconform.check("cusolverDnDsyevd", POSITIVE, toolkit=standin)
    finally:
        signal.alarm(0)
        signal.signal(signal.SIGALRM, earlier)
    assert os.listdir(temporary_folder) == []


def test_no_framework_is_imported():
    script = """if True:
        import sys, cuconform
        assert "numpy" not in sys.modules
        assert cuconform.check("eigh", [[2.0, 1], [1, 2]], toolkit="host")
        print(sorted({"torch", "cupy"} & set(sys.modules)))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
