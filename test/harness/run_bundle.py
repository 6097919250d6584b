"""Runs the bundle that this file lies in, on each back end present or in BROOK_TEST_BACKENDS."""

import argparse
import os
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import backends
from case import Case, Failure

BUNDLE = Path(__file__).resolve().parent


def passes(program: Path, backend: str, launcher: list[str]) -> bool:
    libraries = filter(None, [str(BUNDLE / "lib"), os.environ.get("LD_LIBRARY_PATH")])
    environment = {**os.environ, "LD_LIBRARY_PATH": os.pathsep.join(libraries)}
    try:
        Case(program.with_suffix(".br")).check([*launcher, program], backend, environment)
    except Failure as failure:
        print(f"FAILED {program.name}\n{failure}", flush=True)
        return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="*", help="which programs, such as 'core-*'")
    parser.add_argument("--under", type=shlex.split, default=[], help="a tool to run each under")
    arguments = parser.parse_args()

    found = (BUNDLE / "tests").glob(arguments.pattern)
    programs = sorted(path for path in found if path.suffix not in (".br", ".out", ".err"))
    present = backends.present()
    print(f"{len(programs)} programs on {', '.join(present)}", flush=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        runs = [pool.submit(passes, p, b, arguments.under) for p in programs for b in present]
    results = [run.result() for run in runs]
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
