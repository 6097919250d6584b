"""Builds the execution tests into a folder that runs on a machine with no compiler.

The folder holds the programs, what they must print, libbrook and a script: `python3 run.py`.
"""

import argparse
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from build import Build
from case import Case, Failure, run
from execute import BUILDS, build_programs

HARNESS = Path(__file__).resolve().parent


def bundle(cases: list[Case], builds: list[str], folder: Path, runtime: Path | None) -> None:
    build = Build.current()
    tests = folder / "tests"
    tests.mkdir(parents=True, exist_ok=True)
    install = [
        "--install",
        str(runtime or build.root),
        "--component",
        "runtime",
        "--strip",
        "--prefix",
    ]
    run([build.cmake, *install, folder], os.environ)
    for module in ("backends.py", "case.py"):
        shutil.copy(HARNESS / module, folder)
    shutil.copy(HARNESS / "run_bundle.py", folder / "run.py")

    def add(case: Case) -> None:
        programs = build_programs(
            build, case, tests, builds, [f"-L{(runtime or build.root) / 'lib'}"]
        )
        run([build.llvm_tools / "llvm-strip", *programs], os.environ)
        (tests / f"{case.source.stem}.cpp").unlink()
        for file in case.files:
            shutil.copy(file, tests)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(add, cases))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sources", nargs="*", type=Path, help="by default, all of test/lit/Exec")
    parser.add_argument("--build", action="append", choices=BUILDS, help="by default, both")
    parser.add_argument(
        "--runtime", type=Path, help="another build of libbrook, such as a cross one"
    )
    arguments = parser.parse_args()
    sources = arguments.sources or sorted((HARNESS.parent / "lit" / "Exec").glob("*.br"))
    try:
        bundle(
            [Case(s) for s in sources],
            arguments.build or [*BUILDS],
            arguments.folder.resolve(),
            arguments.runtime,
        )
    except Failure as failure:
        sys.exit(str(failure))


if __name__ == "__main__":
    main()
