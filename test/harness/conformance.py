"""Checks the device programs that a run saved with compilers other than the one that ran them."""

import ctypes
from pathlib import Path

from build import Build
from case import Failure, run


def check_opencl(build: Build, programs: list[Path]) -> None:
    """Every program must be strictly conforming OpenCL C 1.2."""
    strict = ["-x", "cl", "-cl-std=CL1.2", "-pedantic", "-Werror", "-fsyntax-only"]
    run([build.llvm_tools / "clang", *strict, *programs], build.environment())


def check_cuda(build: Build, programs: list[Path]) -> None:
    """NVRTC must compile every program without a word, which needs no GPU."""
    nvrtc = ctypes.CDLL(str(build.nvrtc))
    options = (ctypes.c_char_p * 3)(b"-arch=compute_75", b"-std=c++17", b"-fmad=false")
    for path in programs:
        program = ctypes.c_void_p()
        nvrtc.nvrtcCreateProgram(
            ctypes.byref(program), path.read_bytes(), bytes(path), 0, None, None
        )
        status = nvrtc.nvrtcCompileProgram(program, len(options), options)
        size = ctypes.c_size_t()
        nvrtc.nvrtcGetProgramLogSize(program, ctypes.byref(size))
        log = ctypes.create_string_buffer(size.value + 1)
        nvrtc.nvrtcGetProgramLog(program, log)
        nvrtc.nvrtcDestroyProgram(ctypes.byref(program))
        if status != 0 or log.value.strip():
            raise Failure(f"NVRTC on {path}: status {status}\n{log.value.decode(errors='replace')}")
