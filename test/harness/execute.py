"""Runs one execution test (see case.py): `execute.py name.br scratch-folder`.

The program is translated and built with warnings as errors, and run on every back end present,
in each of its tiers, but a large one not in the eager tier. With BROOK_TEST_FULL=1 it is run there
too, it is built with fast maths and run again, the device programs of every tier are checked by
Clang and NVRTC, and it is run under Oclgrind.
"""

import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

import backends
import conformance
from build import IS_FULL, WARNINGS, Build
from case import DEFAULT_TIER, Case, Failure, run, tiers_of

BUILDS = {"plain": ["-O0"], "fast": ["-O3", "-ffast-math"]}
OCLGRIND = ["oclgrind", "--data-races", "--uniform-writes", "--check-api"]


def build_programs(
    build: Build, case: Case, folder: Path, names: list[str], extra: Sequence[str] = ()
) -> list[Path]:
    """Translates the case into folder, and compiles it in each of the named ways."""
    environment = build.environment()
    translated = folder / f"{case.source.stem}.cpp"
    run(
        [build.brookc, "-Werror", *case.flags("BROOKC"), case.source, "-o", translated], environment
    )
    programs = [folder / f"{case.source.stem}.{name}" for name in names]
    for name, program in zip(names, programs, strict=True):
        flags = [*BUILDS[name], "-fsigned-char", *WARNINGS, *case.flags("CXX"), *extra]
        run([build.cxx, translated, *flags, "-lbrook", "-o", program], environment)
    return programs


def check_device_programs(build: Build, case: Case, program: Path, saved: Path) -> None:
    features = build.features()
    opencl, cuda = sorted(saved.glob("*.cl")), sorted(saved.glob("*.cu"))
    if not opencl or not cuda:
        raise Failure(f"{program} saved no device programs in {saved}")
    conformance.check_opencl(build, opencl)
    if features["nvrtc"]:
        for path in cuda:
            conformance.check_cuda(build.nvrtc, "compute_75", path)
    if features["oclgrind"] and not case.is_large:
        case.check([*OCLGRIND, program], "opencl", "eager", build.environment())


def execute(case: Case, folder: Path) -> None:
    build = Build.current()
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    plain, *others = build_programs(build, case, folder, list(BUILDS) if IS_FULL else ["plain"])
    saved = folder / "programs"
    saved.mkdir()
    for backend in backends.present():
        saving = {"BRT_SAVE_SOURCES": str(saved)} if IS_FULL and backend == "opencl" else {}
        for tier in tiers_of(backend):
            if IS_FULL or tier != "eager" or not case.is_large:
                case.check([plain], backend, tier, build.environment() | saving)
        # The host compiler's flags do not reach device code, so one tier is enough for the others.
        for program in others:
            case.check([program], backend, DEFAULT_TIER, build.environment())
    if IS_FULL and "opencl" in backends.present():
        check_device_programs(build, case, plain, saved)


if __name__ == "__main__":
    try:
        execute(Case(Path(sys.argv[1]).resolve()), Path(sys.argv[2]).resolve())
    except Failure as failure:
        sys.exit(str(failure))
