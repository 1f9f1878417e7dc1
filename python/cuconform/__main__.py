"""`python -m cuconform`."""

from ._launcher import become_program
from ._program import PROGRAM

become_program(str(PROGRAM))
