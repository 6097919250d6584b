"""Runs the bundle that this file lies in, in every tier of each back end that is present.

BROOK_TEST_BACKENDS names other back ends.
"""

import argparse
import os
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import backends
from case import Case, Failure, tiers_of

BUNDLE = Path(__file__).resolve().parent


def passes(program: Path, backend: str, tiers: list[str] | None, launcher: list[str]) -> bool:
    libraries = filter(None, [str(BUNDLE / "lib"), os.environ.get("LD_LIBRARY_PATH")])
    environment = {**os.environ, "LD_LIBRARY_PATH": os.pathsep.join(libraries)}
    try:
        for tier in tiers or tiers_of(backend):
            Case(program.with_suffix(".br")).check([*launcher, program], backend, tier, environment)
    except Failure as failure:
        print(f"FAILED {program.name}\n{failure}", flush=True)
        return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="*", help="which programs, such as 'core-*'")
    parser.add_argument("--under", type=shlex.split, default=[], help="a tool to run each under")
    parser.add_argument(
        "--tier", action="append", help="BRT_OPTIMIZE or BRT_CPU_ISA; by default, all"
    )
    parser.add_argument("--skip", nargs="+", default=[], help="tests to leave out, by name")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()

    found = (BUNDLE / "tests").glob(arguments.pattern)
    programs = sorted(path for path in found if path.suffix not in (".br", ".out", ".err"))
    skipped = [program.name for program in programs if program.stem in arguments.skip]
    programs = [program for program in programs if program.name not in skipped]
    for name in skipped:
        print(f"SKIPPED {name}")
    present = backends.present()
    print(f"{len(programs)} programs on {', '.join(present)}", flush=True)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        runs = [
            pool.submit(passes, p, b, arguments.tier, arguments.under)
            for p in programs
            for b in present
        ]
    results = [run.result() for run in runs]
    print(f"{results.count(True)} passed, {results.count(False)} failed, {len(skipped)} skipped")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
