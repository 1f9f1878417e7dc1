"""The `cuconform` command, which replaces Python by the program."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

from ._program import PROGRAM


def become_program(name: str) -> NoReturn:
    """The program uses `name` in the commands that it suggests."""
    # Python ignores these signals, and may have set LC_CTYPE. The program and those that it starts
    # would inherit both.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    at_start = Path("/proc/self/environ").read_bytes().split(b"\0")
    variables = (entry.partition(b"=") for entry in at_start)
    environment = {key: value for key, _, value in variables if key}
    os.execve(PROGRAM, [name, *sys.argv[1:]], environment)


def main() -> NoReturn:
    become_program(sys.argv[0])
