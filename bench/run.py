#!/usr/bin/env python3
"""Builds the benchmarks, runs each beside its peer on every device, and prints the ratios."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import startup
from report import SIDED, compare_all, table
from results import Results, Suite, parse_measurements
from targets import LOOP_TARGETS

HERE = Path(__file__).resolve().parent
ON_CPU = "saxpy|to host|3x3|mandelbrot|black-scholes"


@dataclass(frozen=True)
class Plan:
    """What a suite runs, and on which kind of device."""

    runtime: str
    kind: str
    workloads: str
    choices: str
    """The workloads that --only chooses among."""
    side: int = 16384
    is_default: bool = True


KERNELS = "(?!program |cpu-program |sweep )"
PLANS = {
    "cuda": Plan("cuda", "GPU", f"^{KERNELS}(?!memory)", KERNELS),
    "opencl": Plan("opencl", "GPU", "^(map|reduce|app|gather matrix) ", KERNELS),
    "cpu": Plan("cpu", "CPU", f"^{KERNELS}.*({ON_CPU})", KERNELS, 8192),
    "opencl-cpu": Plan("opencl", "CPU", f"^{KERNELS}.*({ON_CPU})", KERNELS, 8192),
    "programs": Plan("cuda", "GPU", "^program ", "program "),
    "opencl-programs": Plan("opencl", "GPU", "|".join(LOOP_TARGETS), "program "),
    "sweep": Plan("cuda", "GPU", "^sweep ", "sweep "),
    "start": Plan("cuda", "GPU", "^start ", "start "),
    "cpu-programs": Plan("cpu", "CPU", "^cpu-program ", "cpu-program "),
    "cpu-sweep": Plan("cpu", "CPU", r"^sweep \w+ \d{3}$", "sweep ", is_default=False),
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


def run_suite(
    program: Path, device: Device, plan: Plan, arguments: argparse.Namespace
) -> tuple[Suite, int]:
    """What was measured, and the exit status. A failure keeps the rows that came before it."""
    pattern = f"^(?={plan.choices}).*(?:{arguments.only})" if arguments.only else plan.workloads
    side = arguments.side or plan.side
    command = [str(program), pattern, str(side), str(arguments.warm_up)]
    done = subprocess.run(command, env=device.environment(), text=True, stdout=subprocess.PIPE)
    measurements = parse_measurements(done.stdout)
    return Suite(device=device.description, side=side, measurements=measurements), done.returncode


def measure(
    out: Path, devices: dict[str, Device], arguments: argparse.Namespace
) -> tuple[Results, list[str]]:
    """Runs the suites, saves the results after each, and gives them and what went wrong."""
    results = Results(suites={}, start_up=None, rows=[], first_use=[])
    failures = []
    for name, device in devices.items():
        began = time.monotonic()
        if name == "start":
            for workload, run in startup.WORKLOADS.items():
                if re.search(arguments.only or "", workload):
                    results["first_use"] += run(out, device.environment())
        else:
            suite, status = run_suite(out / "bench", device, PLANS[name], arguments)
            if suite["measurements"]:
                results["suites"][name] = suite
            if status != 0:
                failures.append(f"the suite '{name}' ended with status {status}")
            elif name in SIDED and not arguments.only and not results["start_up"]:
                results["start_up"] = startup.profile(
                    out / "bench", name, device.environment(), suite["side"]
                )
        results["rows"] = compare_all(results["suites"])
        (out / "results.json").write_text(json.dumps(results, indent=1) + "\n")
        print(f"run.py: '{name}' took {time.monotonic() - began:.0f} s", file=sys.stderr)
    if not (results["suites"] or results["first_use"] or failures):
        failures.append(f"no workload of these suites matches '{arguments.only}'")
    return results, failures


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("suites", nargs="*", help=f"any of {', '.join(PLANS)}; by default all but cpu-sweep")
    add("--brook", type=Path, default=HERE.parent / "build", help="an install or a build tree")
    add("--out", type=Path, help="where the program and results.json go (default: BROOK/bench)")
    add("--only", metavar="PATTERN", help="run the workloads that match, not the suite's own")
    add("--side", type=int, help="the width of a square stream, a multiple of 256")
    add("--warm-up", type=float, default=0.08, help="the least seconds for each version of a row")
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
    for name in arguments.suites or [name for name, plan in PLANS.items() if plan.is_default]:
        if device := find_device(listing, PLANS[name]):
            devices[name] = device
        elif arguments.suites:
            sys.exit(f"run.py: there is no device for the suite '{name}':\n{listing}")
        else:
            print(f"run.py: leaving out '{name}', which has no device", file=sys.stderr)

    if not arguments.no_build:
        uses_cuda = "opencl-programs" in devices or any(
            d.runtime == "cuda" for d in devices.values()
        )
        nvcc = shutil.which("nvcc") if uses_cuda or arguments.build_only else None
        settings = [f"BROOK={brook}", f"OUT={out}", f"NVCC={nvcc or ''}"]
        subprocess.check_call(["make", "-s", f"-j{os.cpu_count()}", "-C", HERE, *settings])
    if arguments.build_only:
        return

    results, failures = measure(out, devices, arguments)
    print(table(results), end="")
    if failures:
        sys.exit("\n".join(f"run.py: {failure}" for failure in failures))


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"run.py: {error}")
