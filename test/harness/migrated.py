"""Runs the execution tests as migrated projects: `migrated.py cuda|opencl scratch [name]...`.

Each is migrated with --migrate-exact, built and run, and must print what it does under libbrook.
OpenCL runs on the machine's driver, and CUDA on the stand-in in cuda/, which needs no GPU. The
projects' own CMake files take too long for so many programs, and test/lit/Migrate tries those.
"""

import shutil
import subprocess
import sys
from pathlib import Path

import stand_in
from build import Build
from case import Case, Failure, difference, run

HARNESS = Path(__file__).resolve().parent
TESTS = HARNESS.parent / "lit" / "Exec"

REFUSED_BY_BOTH = {
    "kernel-corners": "a case label jumps over the initialization",
    "legacy-multiply": "takes none of",
    "masked-multiply": "takes none of",
    "out-arguments": "a swizzle is passed by reference",
    "places": "a helper discards",
}
REFUSED = {
    "cuda": REFUSED_BY_BOTH,
    "opencl": {
        **REFUSED_BY_BOTH,
        "long-expressions": "calls that nest too deeply",
        "sub-kernels": "given both streams and arrays",
    },
}
"""The tests that brookc must say it cannot wholly migrate, with a part of its message."""

UNORDERED = {"printf-order"}
"""The tests whose kernels print, and so may give their lines in another order."""

STANDARD_HEADERS = ["algorithm", "limits", "map", "memory", "mutex", "string", "vector", "math.h"]


class Runner:
    def __init__(self, target: str, scratch: Path) -> None:
        self.target = target
        self.scratch = scratch
        self.build = Build.current()
        self.environment = self.build.environment()
        self.flags = ["-std=gnu++17", "-fsigned-char", "-w"]
        headers = list(STANDARD_HEADERS)
        if target == "cuda":
            self.flags += ["-D__CUDACC__", f"-I{HARNESS / 'cuda'}"]
            headers.append("cuda_runtime.h")
        common = scratch / "common.h"
        common.write_text("".join(f"#include <{name}>\n" for name in headers))
        run([self.build.cxx, *self.flags, "-xc++-header", common], self.environment)
        self.flags += ["-include", str(common)]

    def compile(self, case: Case, project: Path) -> Path:
        for path in project.rglob("*"):
            if path.suffix == ".cl":
                support = (project / "brook_support.cl").read_text()
                text = path.read_text().replace('#include "brook_support.cl"', support)
                path.with_suffix(".cl.inc").write_text(f'R"kernels({text})kernels"\n')
            elif self.target == "cuda" and path.suffix in (".cu", ".cuh", ".h"):
                stand_in.rewrite(path)
        name = case.source.stem
        source = project / f"{name}.{'cu' if self.target == 'cuda' else 'cpp'}"
        macros = [flag for flag in case.flags("BROOKC") if flag.startswith("-D")]
        libraries = ["-lOpenCL"] if self.target == "opencl" else []
        command = [*self.flags, *macros, f"-I{project}", "-xc++", str(source), *libraries]
        run([self.build.cxx, *command, "-o", project / name], self.environment)
        return project / name

    def check(self, case: Case) -> None:
        name = case.source.stem
        project = self.scratch / name
        flags = [flag for flag in case.flags("BROOKC") if flag != "-w"]
        command = [f"--migrate={self.target}", "--migrate-exact", *flags, str(case.source)]
        migration = subprocess.run(
            [self.build.brookc, *command, "-Werror=migration", "-o", project],
            capture_output=True,
            text=True,
            check=False,
        )
        reason = REFUSED[self.target].get(name)
        if reason and (migration.returncode == 0 or reason not in migration.stderr):
            raise Failure(f"brookc should have said: {reason}\n{migration.stderr}")
        if reason:
            return
        if migration.returncode != 0:
            raise Failure(migration.stderr)

        printed = run([self.compile(case, project)], self.environment).stdout
        expected = case.source.with_suffix(".out").read_text()
        if name in UNORDERED:
            printed, expected = ("\n".join(sorted(s.splitlines())) for s in (printed, expected))
        if printed != expected:
            raise Failure(difference(expected, printed))


def main(target: str, folder: str, *names: str) -> int:
    scratch = Path(folder).resolve()
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(parents=True)
    runner = Runner(target, scratch)
    failed = 0
    for source in [TESTS / f"{name}.br" for name in names] or sorted(TESTS.glob("*.br")):
        if target == "cuda" and not names and Case(source).is_large:
            print(f"SKIPPED: {source.name} is too large for the stand-in, unless it is named")
            continue
        try:
            runner.check(Case(source))
        except Failure as failure:
            failed += 1
            print(f"FAILED: {source.name} as {target}\n{failure}\n", flush=True)
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
