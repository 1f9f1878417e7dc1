"""Every kind of array must reach the program with its values and its element type."""

import os
import sys
import types
from pathlib import Path

import ml_dtypes
import numpy
import pytest
import safetensors

import cuconform
from cuconform._arrays import save

# Small integers are exact in every type.
REAL = numpy.arange(2.0 * 16 * 32).reshape(2, 16, 32) % 7 - 3
COMPLEX = REAL + 1j * REAL[::-1]
NARROW = {"bfloat16": "BF16", "float8_e4m3fn": "F8_E4M3", "float8_e5m2": "F8_E5M2"}


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


def assert_saved_as(array, values, dtype):
    path = save(array, Path("a"))
    if dtype in NARROW:
        [(_, tensor)] = safetensors.deserialize(path.read_bytes())
        assert tensor["dtype"] == NARROW[dtype]
        saved = numpy.frombuffer(tensor["data"], getattr(ml_dtypes, dtype)).reshape(tensor["shape"])
    else:
        saved = numpy.load(path)
    assert saved.dtype.name == dtype
    numpy.testing.assert_array_equal(saved.astype(values.dtype), values)


@pytest.mark.parametrize("dtype", ["float32", "float16", "int8", *NARROW])
def test_views_of_numpy_arrays(dtype):
    array = REAL.astype(dtype)
    assert_saved_as(array.T, REAL.T, dtype)
    assert_saved_as(array[:, ::-2, 1:], REAL[:, ::-2, 1:], dtype)


@pytest.mark.parametrize("dtype", ["float64", "float16", *NARROW])
def test_views_of_tensors_that_require_gradients(torch, dtype):
    tensor = torch.tensor(REAL, requires_grad=True).to(getattr(torch, dtype))
    assert_saved_as(tensor.mT, REAL.swapaxes(1, 2), dtype)
    assert_saved_as(tensor[1, :1, ::2].expand(3, 16), numpy.tile(REAL[1, :1, ::2], (3, 1)), dtype)


def test_lazily_conjugated_and_negated_tensors(torch):
    conjugate = torch.tensor(COMPLEX).conj()
    assert conjugate.is_conj() and conjugate.imag.is_neg()
    assert_saved_as(conjugate, COMPLEX.conj(), "complex128")
    assert_saved_as(conjugate.imag, -COMPLEX.imag, "float64")


def test_the_program_judges_a_product_of_bfloat16_tensors(torch):
    a = torch.tensor(REAL, dtype=torch.bfloat16)
    ran = cuconform.check("matmul", a, a.mT, toolkit="host")
    assert ran and {routine.type for routine in ran.routines} == {"bfloat16"}
    assert cuconform.check("matmul", a, a.mT, output=a @ a.mT)
    assert not cuconform.check("matmul", a, a.mT, output=a @ a.flip(0).mT)


def test_an_array_of_cupy_is_fetched(monkeypatch):
    """CuPy needs a GPU, so this has only its way of handing over an array."""

    class OnDevice:
        def __array__(self, *arguments, **options):
            raise TypeError("Implicit conversion to a NumPy array is not allowed.")

        def get(self):
            return COMPLEX

    monkeypatch.setitem(sys.modules, "cupy", types.SimpleNamespace(ndarray=OnDevice))
    assert_saved_as(OnDevice(), COMPLEX, "complex128")


@pytest.mark.parametrize("array", [None, REAL.astype(ml_dtypes.float8_e4m3fnuz)])
def test_other_things_are_refused(array, temporary_folder):
    with pytest.raises(TypeError):
        cuconform.check("cublasGemmEx", REAL, array, toolkit="host")
    assert os.listdir(temporary_folder) == []
