#!/usr/bin/env python3
"""Builds the benchmarks, runs each beside its peer on every device, and prints the ratios."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from report import Measurement, Results, StartUp, Suite, compare_all, table

HERE = Path(__file__).resolve().parent
ON_CPU = "saxpy|to host|3x3|mandelbrot|black-scholes"


@dataclass(frozen=True)
class Plan:
    """What a suite runs, and on which kind of device."""

    runtime: str
    kind: str
    workloads: str
    side: int


PLANS = {
    "cuda": Plan("cuda", "GPU", "^(?!memory)", 16384),
    "opencl": Plan("opencl", "GPU", "^(map|reduce|app) ", 16384),
    "cpu": Plan("cpu", "CPU", ON_CPU, 8192),
    "opencl-cpu": Plan("opencl", "CPU", ON_CPU, 8192),
}


@dataclass(frozen=True)
class Device:
    runtime: str
    adapter: str
    description: str

    def environment(self) -> dict[str, str]:
        return {**os.environ, "BRT_RUNTIME": self.runtime, "BRT_ADAPTER": self.adapter}


def find_device(listing: str, plan: Plan) -> Device | None:
    """The first device of the plan's kind, in what `brookc --list-devices` prints."""
    block = re.search(rf"^{plan.runtime}:\n((?: .*\n)*)", listing, re.MULTILINE)
    entry = rf"^  (\d+): (.*)\n +{plan.kind}, (\d+ compute units).*\n(?:.*\n)*? +driver: (.*)"
    found = block and re.search(entry, block[1], re.MULTILINE)
    if not found:
        return None
    return Device(plan.runtime, found[1], f"{found[2]}, {found[3]}, driver {found[4]}")


def parse_measurements(output: str) -> dict[str, Measurement]:
    """Where a peer has several versions under one name, the fastest counts."""
    lines = sorted(map(json.loads, output.splitlines()), key=lambda line: -line["seconds"])
    return {line["name"]: Measurement(seconds=line["seconds"], work=line["work"]) for line in lines}


def run_suite(program: Path, device: Device, pattern: str, side: int) -> Suite:
    output = subprocess.check_output(
        [program, pattern, str(side)], env=device.environment(), text=True
    )
    return Suite(device=device.description, side=side, measurements=parse_measurements(output))


def run_start_up(program: Path, name: str, device: Device, side: int) -> StartUp:
    """Profiles one workload with an empty cache of programs, and then again."""
    summary = r"programs: (\d+) compiled.* in ([\d.]+) ms\n(?:.*\n)*peak stream memory: (\d+)"
    figures = []
    with tempfile.TemporaryDirectory() as cache:
        for _ in ("cold", "warm"):
            environment = {**device.environment(), "BRT_PROFILE": "1", "BRT_CACHE_DIR": cache}
            done = subprocess.run(
                [program, "^memory", str(side)], env=environment, text=True, capture_output=True
            )
            found = re.search(summary, done.stderr)
            if done.returncode != 0 or not found:
                sys.exit(f"run.py: the profiled run failed:\n{done.stderr}")
            figures.append(found)
    cold, warm = figures
    stream_bytes = parse_measurements(done.stdout)["ten gather stages"]["work"]
    return StartUp(
        suite=name,
        streams_at_peak=round(int(warm[3]) / stream_bytes, 2),
        compiled_cold=int(cold[1]),
        compiled_warm=int(warm[1]),
        milliseconds_cold=float(cold[2]),
        milliseconds_warm=float(warm[2]),
    )


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("suites", nargs="*", help=f"any of {', '.join(PLANS)}; by default all that have a device")
    add("--brook", type=Path, default=HERE.parent / "build", help="an install or a build tree")
    add("--out", type=Path, help="where the program and results.json go (default: BROOK/bench)")
    add("--only", metavar="PATTERN", help="run the workloads that match, not the suite's own")
    add("--side", type=int, help="the width of a square stream, a multiple of 256")
    add("--build-only", action="store_true", help="build, to run on another machine")
    add("--no-build", action="store_true", help="run what was built on another machine")
    arguments = parser.parse_args()
    for name in arguments.suites:
        if name not in PLANS:
            parser.error(f"there is no suite named '{name}'")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    brook = arguments.brook.resolve()
    out = (arguments.out or brook / "bench").resolve()
    lister = brook / "libexec/brook/list-devices"
    if not lister.exists():
        sys.exit(f"run.py: {brook} is not a build or an install of Brook; name one with --brook")
    listing = subprocess.check_output([lister], text=True)

    devices = {}
    for name in arguments.suites or PLANS:
        if device := find_device(listing, PLANS[name]):
            devices[name] = device
        elif arguments.suites:
            sys.exit(f"run.py: there is no device for the suite '{name}':\n{listing}")
        else:
            print(f"run.py: leaving out '{name}', which has no device", file=sys.stderr)

    if not arguments.no_build:
        nvcc = shutil.which("nvcc") if "cuda" in devices or arguments.build_only else None
        settings = [f"BROOK={brook}", f"OUT={out}", f"NVCC={nvcc or ''}"]
        subprocess.check_call(["make", "-s", f"-j{os.cpu_count()}", "-C", HERE, *settings])
    if arguments.build_only:
        return

    program = out / "bench"
    suites = {}
    for name, device in devices.items():
        plan = PLANS[name]
        suites[name] = run_suite(
            program, device, arguments.only or plan.workloads, arguments.side or plan.side
        )
    first = next(iter(devices))
    start_up = None
    if not arguments.only:
        start_up = run_start_up(program, first, devices[first], suites[first]["side"])

    results = Results(suites=suites, start_up=start_up, rows=compare_all(suites))
    (out / "results.json").write_text(json.dumps(results, indent=1) + "\n")
    print(table(results), end="")


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"run.py: {error}")
