"""Tells whether cuBLAS and cuSOLVER can be trusted with your arrays.

The functions here only hand their arguments to the `cuconform` program, which does the judging.
"""

from ._bugs import Bug, bugs
from ._check import KnownBug, Result, Routine, check
from ._program import CannotRun, Error, InvalidInput

__all__ = [
    "Bug",
    "CannotRun",
    "Error",
    "InvalidInput",
    "KnownBug",
    "Result",
    "Routine",
    "bugs",
    "check",
]
