"""What the wheel holds."""

import os
import re
import subprocess
import zipfile
from pathlib import Path

import cuconform

WHEEL = Path(os.environ["CUCONFORM_WHEEL"])
HOME = Path(cuconform.__file__).parent
NAMES = zipfile.ZipFile(WHEEL).namelist()
RUNTIMES = r"ld-linux|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so"


def needed_by(path):
    entries = subprocess.check_output(["readelf", "--dynamic", path], text=True)
    names = re.findall(r"\(NEEDED\).*\[(.*)\]", entries)
    return {name for name in names if not re.match(RUNTIMES, name)}


def test_it_is_small_and_for_any_python_3():
    assert WHEEL.stat().st_size < 30_000_000
    assert "-py3-none-" in WHEEL.name


def test_it_holds_nothing_of_nvidia():
    theirs = r"lib(cu(?!conform)|nv)|.*\.(h|cuh|cubin|fatbin)$"
    assert [name for name in NAMES if re.match(theirs, Path(name).name)] == []


def test_it_holds_the_types_and_the_licences():
    assert "cuconform/py.typed" in NAMES
    for library in ("openblas", "csv", "LGPL"):
        assert any(library in name for name in NAMES if "/third-party/" in name)


def test_each_library_is_there_once_and_is_needed():
    libraries = list((HOME / "lib/cuconform").iterdir())
    needed = set().union(*map(needed_by, [HOME / "bin/cuconform", *libraries]))
    assert {path.name for path in libraries if "cuconform" not in path.name} == needed


def test_the_libraries_for_users_programs_need_no_bundled_one():
    built = Path(os.environ["CUCONFORM_BUILD"]).glob("libcuconform-*.so")
    needs = {path.name: needed_by(HOME / "lib/cuconform" / path.name) for path in built}
    assert "libcuconform-kernels.so" in needs
    assert not any(needs.values()), needs
