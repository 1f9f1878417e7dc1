"""How many of the conditional faults in this folder cuconform catches.

The faults were written by a model that had not seen cuconform's tables or checks. They are planted
in a copy of TOOLKIT, which must be CUDA 13. A fault is caught if `run` exits 1 on its symbol, or
`compare` does against a run without the fault, and that clean run has no failure itself. The
nightly tier is tried first, then the production tier. Timing is off, since the runs share a GPU.

A fault "struck" in a call that met its condition. If that depends on the data, the call must have
changed a result, and a process's last few calls may be missing from the count.
"""

import argparse
import json
import os
import re
import shutil
import signal
import struct
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

SOURCES = Path(__file__).resolve().parent
KINDS = ("memory", "streams", "state", "accuracy", "values", "smaller_gpu")
WRAPPED = ("cublasLt", "cublas", "cusolver")  # each after those that it needs
FAILING = ("fail", "crash", "timeout")
# Calls, strikes, errors of the wrappers' own CUDA calls, and processes in which the fault struck.
TALLY = struct.Struct("4Q")


@dataclass
class Fault:
    name: str
    kind: str
    symbol: str
    caught_by: str = ""
    evidence: str = ""
    notes: list[str] = field(default_factory=list)

    def line(self) -> str:
        outcome = f"caught by {self.caught_by}" if self.caught_by else "MISSED"
        parts = [f"{self.name:33} {self.kind:11} {outcome:28} {self.symbol}", *self.notes]
        return " | ".join([*parts, self.evidence] if self.evidence else parts)


@dataclass
class Run:
    status: int
    folder: Path | None
    interrupted: bool
    failure: str

    @property
    def red(self) -> bool:
        return self.status == 1 or (self.interrupted and bool(self.failure))


def all_faults() -> list[Fault]:
    pattern = re.compile(r'FAULT(?:_OF_TYPE)?\(\s*"([\w-]+)",\s*(\w+)')
    return [
        Fault(name, kind, symbol)
        for kind in KINDS
        for name, symbol in pattern.findall((SOURCES / f"{kind}.cu").read_text())
    ]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def build_faults(toolkit: Path, work: Path, library: Path) -> None:
    nvcc = shutil.which("nvcc", path=toolkit / "bin") or "nvcc"
    options = ["-std=c++17", "-O1", "-arch=sm_90", "--extended-lambda"]
    options += ["-Xcompiler=-fPIC,-Wall,-Wextra"]

    def compile_source(name: str) -> Path:
        output_of(nvcc, *options, "-c", SOURCES / f"{name}.cu", "-o", work / f"{name}.o")
        return work / f"{name}.o"

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        objects = list(pool.map(compile_source, ("common", *KINDS)))
    # dlsym takes any version of a symbol, but NVIDIA's libraries ask each other for their own
    # versions. So their inner calls pass the wrappers by.
    script = work / "faults.map"
    script.write_text("CONDITIONAL_FAULTS { global: cublas*; cusolver*; local: *; };\n")
    linking = f"-Xlinker=--version-script={script},-soname={library.name},-z,defs"
    output_of(nvcc, "-arch=sm_90", "-shared", *objects, linking, "-o", library)


def link_empty_library(file: Path, soname: str, needed: list[Path], work: Path) -> None:
    script = work / "empty.map"
    script.write_text(f"{soname} {{}};\n")
    options = f"-Wl,--version-script={script},-soname={soname},-rpath=$ORIGIN,--no-as-needed"
    output_of("gcc", "-shared", "-o", file, options, *needed, "-x", "c", os.devnull)


def wrap(real: Path, stem: str, faults: Path, work: Path) -> None:
    """Takes the real library's place with an empty one that needs the faults and then a copy."""
    folder = faults.parent
    dynamic = output_of("readelf", "--dynamic", real)
    soname = re.findall(r"\(SONAME\).*\[(.*)\]", dynamic)[0]
    # cuconform loads what a library needs beforehand, so that none comes from another toolkit.
    siblings = [folder / name for name in re.findall(r"\(NEEDED\).*\[(.*)\]", dynamic)]
    # The copy keeps its SONAME, so the linker learns its new name from a placeholder.
    copy = folder / f"{stem}.real"
    link_empty_library(copy, copy.name, [], work)
    needed = [faults, copy, *filter(Path.exists, siblings)]
    link_empty_library(folder / real.name, soname, needed, work)
    shutil.copyfile(real, copy)
    if soname != real.name:
        (folder / soname).symlink_to(real.name)


def build_toolkit(toolkit: Path, work: Path) -> Path:
    places = (toolkit / "lib64", toolkit / "lib", toolkit)
    libraries = next((place for place in places if any(place.glob("libcublas.so.*"))), None)
    if not libraries:
        sys.exit(f"{toolkit} has no cuBLAS")
    folder = work / "toolkit"
    folder.mkdir()
    stems = tuple(f"lib{name}.so" for name in WRAPPED)
    for file in libraries.glob("lib*.so*"):
        if not file.name.startswith(stems):
            (folder / file.name).symlink_to(file.resolve())
    faults = folder / "libconditional_faults.so"
    build_faults(toolkit, work, faults)
    for stem in stems:
        if files := sorted(libraries.glob(f"{stem}.*")):
            wrap(files[-1].resolve(), stem, faults, work)
    return folder


def run_in(root: Path) -> Path | None:
    return next((file.parent for file in root.rglob("run.json")), None)


def shorten(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= 220 else text[:217] + "..."


@dataclass
class Bench:
    program: Path
    toolkit: Path
    out: Path
    lanes: int
    limit: float
    deadline: float

    def records(self, folder: Path) -> list[str]:
        export: list[str | Path] = [self.program, "export", folder]
        result = subprocess.run(export, capture_output=True, text=True, check=False)
        return result.stdout.splitlines()

    def shards_needed(self, folder: Path, tally: Path | None) -> int:
        """A case that kills its worker gets its verdict only after all the others have run. If many
        do, that takes too long, so this gives a number of shards with about six deaths each."""
        deaths: int = TALLY.unpack(tally.read_bytes())[3] - 1 if tally else 0
        if deaths < 5:
            return 1
        planned: int = json.loads((folder / "run.json").read_text())["planned"]
        tried = len(self.records(folder)) + deaths
        return max(1, planned * deaths // tried // 6) if tried < planned / 2 else 1

    def first_failure(self, folder: Path) -> str:
        for case in map(json.loads, self.records(folder)):
            if case["verdict"] in FAILING:
                return f"{case['id']}: {case['verdict']} {shorten(case['message'] or '')}"
        # A worker's death that no case repeats is only a finding.
        for finding in json.loads((folder / "run.json").read_text()).get("findings", []):
            if finding["verdict"] in FAILING:
                return f"{finding.get('example')}: {shorten(finding.get('message') or '')}"
        return ""

    def wait(self, process: "subprocess.Popen[bytes]", root: Path, tally: Path | None) -> bool:
        """Whether the run was interrupted, at the limit or because going on was of no use."""
        end = time.monotonic() + self.limit
        while (left := end - time.monotonic()) > 0:
            try:
                process.wait(min(left, 6))
                return False
            except subprocess.TimeoutExpired:
                folder = run_in(root)
                if folder and (self.first_failure(folder) or self.shards_needed(folder, tally) > 1):
                    break
        if process.poll() is not None:
            return False
        process.send_signal(signal.SIGINT)
        try:
            process.wait(5)
        except subprocess.TimeoutExpired:
            process.kill()
        return process.wait() != 0

    def run(self, fault: Fault, tier: str, tally: Path | None, shards: int = 1) -> Run:
        """The fault is on if there is a tally."""
        name = f"{fault.name}.{tier}.{'faulty' if tally else 'clean'}{'.shard' * (shards > 1)}"
        root = self.out / "runs" / name
        shutil.rmtree(root, ignore_errors=True)
        command: list[str | Path] = [self.program, "run", "--toolkit", self.toolkit, "--out", root]
        command += ["--tier", tier, "--filter", fault.symbol]
        command += ["--jobs", str(self.lanes), "--no-timing", "--retry-seconds", "0"]
        if shards > 1:
            command += ["--shard", f"1/{shards}"]
        variables = {"CONDITIONAL_FAULT": fault.name, "CONDITIONAL_FAULT_TALLY": str(tally)}
        environment = {**os.environ, **variables} if tally else None
        with (self.out / "logs" / f"{name}.log").open("w") as log:
            process = subprocess.Popen(command, stdout=log, stderr=log, env=environment)
            interrupted = self.wait(process, root, tally if shards == 1 else None)
        folder = run_in(root)
        failure = self.first_failure(folder) if folder and process.returncode else ""
        return Run(process.returncode, folder, interrupted, failure)

    def regression(self, name: str, clean: Path, faulty: Path) -> str:
        command: list[str | Path] = [self.program, "compare", clean, faulty]
        command += ["--replay-seconds", str(self.limit)]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        (self.out / "logs" / f"{name}.compare.log").write_text(result.stdout + result.stderr)
        if result.returncode != 1:
            return ""
        result = subprocess.run([*command, "--json"], capture_output=True, text=True, check=False)
        for key, changes in json.loads(result.stdout or "{}").items():
            for change in changes if isinstance(changes, list) else []:
                if isinstance(change, dict) and change.get("regression"):
                    return shorten(f"{key} {change.get('example', '')}: {change.get('detail')}")
        return "see the log"

    def attempt(self, fault: Fault, tier: str) -> str:
        """Records a catch in the fault, and returns what else there is to say."""
        start = time.monotonic()
        if start > self.deadline:
            return "NOT RUN, out of time"
        tally = self.toolkit.parent / f"{fault.name}.{tier}.tally"
        tally.write_bytes(bytes(TALLY.size))
        faulty = self.run(fault, tier, tally)
        if not faulty.folder:
            return "no cases" if faulty.status == 2 and not faulty.interrupted else "DID NOT START"
        notes = []
        if faulty.interrupted and not faulty.red:
            if (shards := self.shards_needed(faulty.folder, tally)) > 1:
                notes.append(f"many workers died, so shard 1/{shards} was run")
                shard = self.run(fault, tier, tally, shards)
                faulty = shard if shard.red else faulty
        calls, strikes, errors, _ = TALLY.unpack(tally.read_bytes())
        notes.append(f"struck {strikes} of {calls} calls")
        if errors:
            notes.append(f"{errors} CUDA errors in the wrapper")
        if faulty.red or faulty.status == 0:
            clean = self.run(fault, tier, None)
            if clean.red:
                notes.append(f"CLEAN RUN IS RED: {clean.failure}")
            elif not clean.folder or (clean.status != 0 and not clean.interrupted):
                notes.append(f"CLEAN RUN EXITS {clean.status}")
            elif faulty.red:
                fault.caught_by, fault.evidence = f"{tier} run", faulty.failure
            elif faulty.folder and not clean.interrupted:  # a part of a run is no baseline
                name = f"{fault.name}.{tier}"
                if evidence := self.regression(name, clean.folder, faulty.folder):
                    fault.caught_by, fault.evidence = f"{tier} compare", evidence
            if clean.interrupted and not clean.red:
                notes.append("clean run CUT SHORT")
        else:
            notes.append("CUT SHORT" if faulty.interrupted else f"EXITS {faulty.status}")
        return ", ".join([*notes, f"{time.monotonic() - start:.0f} s"])


def measure(bench: Bench, faults: list[Fault], jobs: int) -> None:
    def step(fault: Fault, tier: str) -> None:
        fault.notes.append(f"{tier}: {bench.attempt(fault, tier)}")
        if fault.caught_by or tier == "production":
            print(fault.line() + "\n", end="", flush=True)

    for tier in ("nightly", "production"):
        left = [fault for fault in faults if not fault.caught_by]
        # Free memory is the whole GPU's, so a leak must have the GPU to itself.
        leaks = [fault for fault in left if fault.name.startswith("leaks-")]
        for fault in leaks:
            step(fault, tier)
        others = [fault for fault in left if fault not in leaks]
        with ThreadPoolExecutor(jobs) as pool:
            list(pool.map(step, others, [tier] * len(others)))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("cuconform", type=Path)
    parser.add_argument("toolkit", type=Path)
    parser.add_argument("out", type=Path, help="gets logs/, runs/ and summary.txt")
    parser.add_argument("--only", metavar="NAME,...", help="names of faults or of kinds")
    parser.add_argument("--jobs", type=int, default=4, help="faults at a time (4)")
    parser.add_argument("--lanes", type=int, default=4, help="lanes of each run (4)")
    parser.add_argument("--limit", type=float, default=25, help="seconds for each run (25)")
    parser.add_argument(
        "--budget", type=float, default=200, help="seconds after which no tier is begun (200)"
    )
    options = parser.parse_args()
    faults = all_faults()
    if options.only:
        only = set(options.only.split(","))
        if unknown := only - {fault.name for fault in faults} - set(KINDS):
            parser.error(f"no such fault or kind: {', '.join(sorted(unknown))}")
        faults = [fault for fault in faults if only & {fault.name, fault.kind}]

    start = time.monotonic()
    os.environ.pop("CONDITIONAL_FAULT", None)
    out = options.out.resolve()
    (out / "logs").mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as work:
        toolkit = build_toolkit(options.toolkit.resolve(), Path(work))
        print(f"built the wrappers in {time.monotonic() - start:.0f} s", flush=True)
        program, deadline = options.cuconform.resolve(), start + options.budget
        bench = Bench(program, toolkit, out, options.lanes, options.limit, deadline)
        measure(bench, faults, options.jobs)

    caught = [fault.kind for fault in faults if fault.caught_by]
    kinds = [fault.kind for fault in faults]
    shares = (f"{kind} {caught.count(kind)}/{kinds.count(kind)}" for kind in dict.fromkeys(kinds))
    seconds = time.monotonic() - start
    total = f"caught {len(caught)} of {len(faults)} in {seconds:.0f} s: {', '.join(shares)}"
    print(total)
    (out / "summary.txt").write_text("\n".join([*map(Fault.line, faults), total, ""]))


if __name__ == "__main__":
    main()
