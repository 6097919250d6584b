"""The build under test, as CMake described it, and the optional tools found beside it."""

import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import backends

WARNINGS = ["-Wall", "-Wextra", "-Werror"]
IS_FULL = os.environ.get("BROOK_TEST_FULL") == "1"


@dataclass(frozen=True)
class Build:
    source: Path
    root: Path
    cxx: Path
    cmake: Path
    llvm_tools: Path
    nvrtc: Path
    nvcc: Path

    @staticmethod
    def current() -> "Build":
        """The build in BROOK_BUILD_DIR, or else in build/ of this checkout."""
        default = Path(__file__).resolve().parents[2] / "build"
        description = Path(os.environ.get("BROOK_BUILD_DIR", default)) / "test" / "build.json"
        if not description.exists():
            raise SystemExit(f"{description} is missing: configure with -DBROOK_BUILD_TESTS=ON")
        paths = json.loads(description.read_text())
        paths["cxx"] = os.environ.get("BROOK_TEST_CXX", paths["cxx"])
        return Build(**{name: Path(path) for name, path in paths.items()})

    @property
    def brookc(self) -> Path:
        return self.root / "bin" / "brookc"

    def features(self) -> dict[str, bool]:
        """Everything that a test may require, and whether it is here."""
        present = backends.present()
        return {
            "opencl": "opencl" in present,
            "cuda": "cuda" in present,
            "nvrtc": self.nvrtc.is_file(),
            "nvrtc-12": self.nvrtc.resolve().name.startswith("libnvrtc.so.12"),
            "nvcc": self.nvcc.is_file(),
            "oclgrind": bool(shutil.which("oclgrind")),
            "gdb": bool(shutil.which("gdb")),
            "help2man": bool(shutil.which("help2man")),
            "mpi": bool(shutil.which("mpirun") and shutil.which("mpicxx")),
            "meson": bool(shutil.which("meson")),
            "dpkg": bool(shutil.which("dpkg-shlibdeps")),
        }

    def environment(self) -> dict[str, str]:
        """The environment of a user who has installed this build, with caches kept inside it."""
        result = {k: v for k, v in os.environ.items() if not k.startswith("BRT_")}
        for name, folders in {
            "PATH": [self.root / "bin", self.llvm_tools],
            "CPATH": [self.root / "include"],
            "LIBRARY_PATH": [self.root / "lib"],
            "LD_LIBRARY_PATH": [self.root / "lib"],
        }.items():
            result[name] = os.pathsep.join(filter(None, [*map(str, folders), result.get(name)]))
        result["BROOK_BUILD_DIR"] = str(self.root)
        result["BRT_CACHE_DIR"] = str(self.root / "test" / "cache" / "brook")
        result.setdefault("POCL_CACHE_DIR", str(self.root / "test" / "cache" / "pocl"))
        if not IS_FULL:
            # Or else PoCL compiles each kernel again for each size of group that it is run with.
            result.setdefault("POCL_WORK_GROUP_SPECIALIZATION", "0")
        return result
