"""Checks the device programs that a run saved with compilers other than the one that ran them."""

import argparse
import ctypes
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from build import Build
from case import Failure, run


def check_opencl(build: Build, programs: list[Path]) -> None:
    """Every program must be strictly conforming OpenCL C 1.2."""
    strict = ["-x", "cl", "-cl-std=CL1.2", "-pedantic", "-Werror", "-fsyntax-only"]
    run([build.llvm_tools / "clang", *strict, *programs], build.environment())


def newest_architecture(library: Path) -> str:
    nvrtc = ctypes.CDLL(str(library))
    count = ctypes.c_int()
    nvrtc.nvrtcGetNumSupportedArchs(ctypes.byref(count))
    known = (ctypes.c_int * count.value)()
    nvrtc.nvrtcGetSupportedArchs(known)
    return f"sm_{max(known)}"


def check_cuda(library: Path, architecture: str, path: Path) -> None:
    """NVRTC must compile the program without a word, which needs no GPU."""
    nvrtc = ctypes.CDLL(str(library))
    options = (ctypes.c_char_p * 3)(f"-arch={architecture}".encode(), b"-std=c++17", b"-fmad=false")
    program = ctypes.c_void_p()
    nvrtc.nvrtcCreateProgram(ctypes.byref(program), path.read_bytes(), bytes(path), 0, None, None)
    status = nvrtc.nvrtcCompileProgram(program, len(options), options)
    size = ctypes.c_size_t()
    nvrtc.nvrtcGetProgramLogSize(program, ctypes.byref(size))
    log = ctypes.create_string_buffer(size.value + 1)
    nvrtc.nvrtcGetProgramLog(program, log)
    nvrtc.nvrtcDestroyProgram(ctypes.byref(program))
    if status != 0 or log.value.strip():
        raise Failure(f"NVRTC on {path}: status {status}\n{log.value.decode(errors='replace')}")


def main() -> int:
    parser = argparse.ArgumentParser(description="Compiles CUDA programs with one NVRTC.")
    parser.add_argument("library", type=Path)
    parser.add_argument("architecture", help="such as sm_61, or newest")
    parser.add_argument("programs", nargs="+", type=Path)
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    library, architecture = arguments.library, arguments.architecture
    if architecture == "newest":
        architecture = newest_architecture(library)

    print(f"{library.resolve().name} for {architecture}", flush=True)
    with ProcessPoolExecutor(arguments.jobs) as pool:
        checks = [pool.submit(check_cuda, library, architecture, p) for p in arguments.programs]
    failures = [failure for check in checks if (failure := check.exception())]
    print(*failures, f"{len(checks) - len(failures)} passed, {len(failures)} failed", sep="\n")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
