"""The lit suite. Run any part of it with `build/lit test/lit/<folder or file>`.

On PATH: brookc, brcc, brook-opt, FileCheck, not, count, split-file, clang. The compiler and the
loader find libbrook and its headers with no flag. Substitutions, beside lit's own:

    %cxx                  the C++ compiler, with warnings as errors
    %build                translates %s to %t.cpp and compiles that to %t
    %build(flags)         the same, with flags for brookc
    %each-backend 'cmd'   runs a shell command once per back end, with BRT_RUNTIME set
    %exec                 runs %s as an execution test, as is done for every file in Exec/
    %python, %cmake, %nvcc, %source (the checkout), %root (the build, laid out as an install)

Features for REQUIRES: opencl, cuda, nvrtc, nvcc, oclgrind, gdb, help2man, mpi, meson, dpkg, x86_64,
and full, which BROOK_TEST_FULL=1 sets. Those listed in BROOK_TEST_REQUIRE must be present. Files
under a folder named Inputs are not tests.
"""

import os
import platform
import sys
from pathlib import Path

import lit.formats

harness = Path(__file__).resolve().parents[1] / "harness"
sys.path.insert(0, str(harness))

import backends
from build import IS_FULL, WARNINGS, Build

build = Build.current()

config.name = "Brook"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".br", ".cpp", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(Path(__file__).parent)
config.test_exec_root = str(build.root / "test" / "lit")
config.environment = {**build.environment(), "BROOK_TEST_BACKENDS": ",".join(backends.present())}

features = build.features()
absent = [name for name, present in features.items() if not present]
required = os.environ.get("BROOK_TEST_REQUIRE", "").replace(",", " ").split()
if missing := [name for name in required if not features.get(name)]:
    lit_config.fatal(f"required, but absent: {', '.join(missing)}")
if absent:
    lit_config.note(f"absent, so not tested: {', '.join(absent)}")
config.available_features.update(features.keys() - absent)
config.available_features.add(platform.machine())
if IS_FULL:
    config.available_features.add("full")
else:
    lit_config.note("quick mode; BROOK_TEST_FULL=1 runs every check")

cxx = " ".join([str(build.cxx), *WARNINGS])
compile_translated = f"{cxx} %t.cpp -lbrook -o %t"
config.substitutions += [
    (r"%build\(([^)]*)\)", rf"brookc \1 %s -o %t.cpp && {compile_translated}"),
    ("%build", f"brookc %s -o %t.cpp && {compile_translated}"),
    ("%each-backend", f"%python {harness}/backends.py"),
    ("%exec", f"%python {harness}/execute.py %s %t.exec"),
    ("%cxx", cxx),
    ("%python", sys.executable),
    ("%cmake", str(build.cmake)),
    ("%nvcc", str(build.nvcc)),
    ("%source", str(build.source)),
    ("%root", str(build.root)),
]
