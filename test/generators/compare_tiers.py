"""Checks that programs of gathering kernels print the same under BRT_OPTIMIZE=off and eager.

Each runs on every device back end present, or on those in BROOK_TEST_BACKENDS. Lines that do not
start with `~` must also be what the CPU back end prints, and that must print the same in every tier
and on every instruction set. brookc and libbrook must be on the usual paths, as they are under lit;
a program that is already translated needs no brookc. Each is built beside its source, and run with
a kernel's name it prints that kernel's every scalar. With --schedules, the eager tier runs once for
each of the first so many settings of BRT_SCHEDULE.
"""

import argparse
import os
import shlex
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import zip_longest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "harness"))

import backends
from case import Case, Failure, environment_for, run, tiers_of


def build(source: Path, cxx: list[str]) -> Path:
    translated, program = source.with_suffix(".cpp"), source.with_suffix("")
    if source != translated:
        run(["brookc", *Case(source).flags("BROOKC"), source, "-o", translated], os.environ)
    run([*cxx, "-w", translated, "-lbrook", "-o", program], os.environ)
    return program


def output_of(command: list[str], backend: str, tier: str, schedule: int = 0) -> list[str]:
    """A word on standard error is a failure: a failed call, or a variant that was dropped."""
    environment = environment_for(backend, tier, os.environ) | {"BRT_SCHEDULE": str(schedule)}
    try:
        result = run(command, environment)
    except Failure as failure:
        raise Failure(f"on {backend}, {tier}:\n{failure}") from failure
    if result.stderr or not result.stdout:
        raise Failure(f"on {backend}, {tier}: {result.stderr or 'nothing was printed'}")
    return result.stdout.splitlines()


def differences(first: list[str], second: list[str], between: str) -> Iterator[str]:
    for a, b in zip_longest(first, second, fillvalue="a missing line"):
        if a != b:
            yield f"{a.lstrip('~').rpartition(' ')[0]} differs between {between}"


def portable(lines: list[str]) -> list[str]:
    return [line for line in lines if not line.startswith("~")]


def compare(
    source: Path, devices: list[str], options: argparse.Namespace
) -> tuple[list[str], list[str]]:
    """The launches that were compared, and what differed."""
    off: list[str] = []
    found: list[str] = []
    try:
        program = str(build(source, options.cxx))
        command = [*options.under, program]
        off = output_of([program], "cpu", "off")
        on_cpu = portable(off)
        for tier in tiers_of("cpu")[1:]:
            found += differences(off, output_of([program], "cpu", tier), f"off and {tier} on cpu")
        for device in devices:
            off = output_of(command, device, "off")
            found += differences(portable(off), on_cpu, f"{device} and cpu")
            for schedule in range(options.schedules):
                eager = output_of(command, device, "eager", schedule)
                forced = f", schedule {schedule}" if schedule else ""
                found += differences(off, eager, f"off and eager on {device}{forced}")
    except Failure as failure:
        found.append(str(failure))
    for difference in found:
        print(f"{source}: {difference}", flush=True)
    return off, found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, nargs="+", help=".br files, or their translations")
    parser.add_argument("--cxx", type=shlex.split, default=["c++"])
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--under", type=shlex.split, default=[], help="a tool for the device runs")
    parser.add_argument("--schedules", type=int, default=1, help="a launch has up to five")
    options = parser.parse_args()
    devices = [backend for backend in backends.present() if backend != "cpu"]

    with ThreadPoolExecutor(options.jobs) as pool:
        results = list(pool.map(lambda s: compare(s.resolve(), devices, options), options.sources))
    launches = [line for lines, _ in results for line in lines]
    kernels = {line.lstrip("~").split()[0] for line in launches}
    failures = sum(len(found) for _, found in results)
    compared = f"{len(kernels)} kernels, {len(launches)} results"
    print(f"{compared} on {', '.join([*devices, 'cpu'])}: {failures} failures")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
