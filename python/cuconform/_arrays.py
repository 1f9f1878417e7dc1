"""Writes an array of NumPy, PyTorch or CuPy to a file that the program reads."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import NDArray

# .npy cannot name these. The keys are those of PyTorch and of ml_dtypes.
_SAFETENSORS_TYPES = {"bfloat16": "BF16", "float8_e4m3fn": "F8_E4M3", "float8_e5m2": "F8_E5M2"}


def _on_host(array: Any) -> tuple[NDArray[Any], str]:
    """The array's bits, and the name of its element type."""
    import numpy  # not at the top, where it would delay every start of the command

    # Whoever has a tensor has imported its module.
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    if torch and isinstance(array, torch.Tensor):
        tensor = array.detach().cpu().resolve_conj().resolve_neg()
        name = str(tensor.dtype).removeprefix("torch.")
        if name in _SAFETENSORS_TYPES:
            tensor = tensor.view(torch.int16 if name == "bfloat16" else torch.int8)
        return tensor.numpy(), name
    values = numpy.asarray(array.get() if cupy and isinstance(array, cupy.ndarray) else array)
    if values.dtype.isbuiltin == 2 and values.dtype.name not in _SAFETENSORS_TYPES:
        raise TypeError(f"cuconform does not know the element type {values.dtype.name}")
    if values.dtype.hasobject:
        raise TypeError(f"expected a dense array of numbers, not this {type(array).__name__}")
    return values, values.dtype.name


def save(array: object, stem: Path) -> Path:
    """Returns the file's path, which is `stem` with the suffix of its format."""
    import numpy

    values, name = _on_host(array)
    if name not in _SAFETENSORS_TYPES:
        path = stem.with_suffix(".npy")
        numpy.save(path, values)
        return path
    path = stem.with_suffix(".safetensors")
    entry = {
        "dtype": _SAFETENSORS_TYPES[name],
        "shape": values.shape,
        "data_offsets": [0, values.nbytes],
    }
    header = json.dumps({stem.name: entry}).encode()
    path.write_bytes(len(header).to_bytes(8, "little") + header + values.tobytes(order="C"))
    return path
