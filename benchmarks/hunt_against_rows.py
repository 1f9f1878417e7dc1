"""How many distinct faults `hunt` finds, and how many random table rows find in the same time.

usage: hunt_against_rows.py CUCONFORM SECONDS SEED [OPTION...]

The options, such as --toolkit, go to both. The hunt enters the known bugs. The rows are a nightly
run that is interrupted, since every part of a run is a fair sample of its plan. A fault is a known
bug that struck outside the pinned cases, or else a family and a check that failed.
"""

import json
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

FAILING = ("fail", "crash", "timeout", "known")


def output_of(*command: str) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False).stdout


def run_for(seconds: float, command: list[str], out: Path) -> str:
    with subprocess.Popen([*command, "--out", str(out)], stdout=subprocess.PIPE, text=True) as run:
        # A run writes run.json when its first case starts.
        while run.poll() is None and not any(out.rglob("run.json")):
            time.sleep(0.05)
        try:
            run.wait(seconds)
        except subprocess.TimeoutExpired:
            run.send_signal(signal.SIGINT)
        return run.communicate()[0].strip()


def report(name: str, program: str, run: str) -> None:
    bugs = json.loads(output_of(program, "bugs", "--json"))["bugs"]
    harms = {bug["id"]: bug["harm"] for bug in bugs}
    pinned = {case for bug in bugs for case in bug["pinned"]}
    cases = [json.loads(line) for line in output_of(program, "export", run).splitlines()]
    faults = {
        case["bug"] or f"{case['family']} {case['check']}"
        for case in cases
        if case["verdict"] in FAILING and case["id"] not in pinned
    }
    by_harm = Counter(harms.get(fault, "new") for fault in faults)
    print(f"{name}: {len(faults)} faults in {len(cases)} cases: {dict(sorted(by_harm.items()))}")
    print("  " + ", ".join(sorted(faults)))


def main() -> None:
    program, seconds, seed, *options = sys.argv[1:]
    options += ["--seed", seed, "--retry-seconds", "0"]
    # It is kept, since the hunt's findings cannot be had again.
    root = tempfile.mkdtemp(prefix="hunt-against-rows-")
    hunt = [program, "hunt", "--seconds", seconds, "--enter-known-bugs", "--shrink-seconds=0"]
    report("hunt", program, output_of(*hunt, *options, "--out", f"{root}/hunt").strip())
    rows = [program, "run", "--tier", "nightly", "--no-timing", *options]
    report("rows", program, run_for(float(seconds), rows, Path(root, "rows")))
    print(f"The runs are in {root}")


if __name__ == "__main__":
    main()
