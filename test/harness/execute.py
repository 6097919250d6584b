"""Runs one execution test (see case.py): `execute.py name.br scratch-folder`.

The program is translated and built with warnings as errors, and run on every back end present.
With BROOK_TEST_FULL=1 it is also built with fast maths and run again, its device programs are
checked by Clang and NVRTC, and it is run under Oclgrind.
"""

import os
import shutil
import sys
from pathlib import Path

import backends
import conformance
from build import WARNINGS, Build
from case import Case, Failure, run

BUILDS = {"plain": ["-O0"], "fast": ["-O3", "-ffast-math"]}
OCLGRIND = ["oclgrind", "--data-races", "--uniform-writes", "--check-api"]


def build_programs(build: Build, case: Case, folder: Path, names: list[str]) -> list[Path]:
    """Translates the case into folder, and compiles it in each of the named ways."""
    environment = build.environment()
    translated = folder / f"{case.source.stem}.cpp"
    run(
        [build.brookc, "-Werror", *case.flags("BROOKC"), case.source, "-o", translated], environment
    )
    programs = [folder / f"{case.source.stem}.{name}" for name in names]
    for name, program in zip(names, programs, strict=True):
        flags = [*BUILDS[name], *WARNINGS, *case.flags("CXX")]
        run([build.cxx, translated, *flags, "-lbrook", "-o", program], environment)
    return programs


def check_device_programs(build: Build, case: Case, program: Path) -> None:
    features = build.features()
    saved = program.parent / "programs"
    saved.mkdir()
    case.check([program], "opencl", {**build.environment(), "BRT_SAVE_SOURCES": str(saved)})
    opencl, cuda = sorted(saved.glob("*.cl")), sorted(saved.glob("*.cu"))
    if not opencl or not cuda:
        raise Failure(f"{program} saved no device programs in {saved}")
    conformance.check_opencl(build, opencl)
    if features["nvrtc"]:
        conformance.check_cuda(build, cuda)
    if features["oclgrind"] and not case.is_large:
        case.check([*OCLGRIND, program], "opencl", build.environment())


def execute(case: Case, folder: Path) -> None:
    build = Build.current()
    full = os.environ.get("BROOK_TEST_FULL") == "1"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    programs = build_programs(build, case, folder, list(BUILDS) if full else ["plain"])
    for program in programs:
        for backend in backends.present():
            case.check([program], backend, build.environment())
    if full and "opencl" in backends.present():
        check_device_programs(build, case, programs[0])


if __name__ == "__main__":
    try:
        execute(Case(Path(sys.argv[1]).resolve()), Path(sys.argv[2]).resolve())
    except Failure as failure:
        sys.exit(str(failure))
