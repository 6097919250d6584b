"""Finds the back ends that this machine can run.

It asks the drivers and not libbrook, so that a broken plug-in fails its tests instead of hiding
them. With no arguments it prints their names; given a shell command, it runs that once on each.
"""

import ctypes
import os
import subprocess
import sys


def _has_opencl() -> bool:
    count = ctypes.c_uint()
    status = ctypes.CDLL("libOpenCL.so.1").clGetPlatformIDs(0, None, ctypes.byref(count))
    return bool(status == 0 and count.value > 0)


def _has_cuda() -> bool:
    driver = ctypes.CDLL("libcuda.so.1")
    count = ctypes.c_int()
    if driver.cuInit(0) != 0 or driver.cuDeviceGetCount(ctypes.byref(count)) != 0:
        return False
    return count.value > 0


def present() -> list[str]:
    """The back ends to test: those named by BROOK_TEST_BACKENDS, or else all that have a device."""
    if chosen := os.environ.get("BROOK_TEST_BACKENDS"):
        return chosen.replace(",", " ").split()
    found = ["cpu"]
    for name, probe in (("opencl", _has_opencl), ("cuda", _has_cuda)):
        try:
            if probe():
                found.append(name)
        except OSError:  # The driver is not installed.
            continue
    return found


def run_on_each(command: str) -> int:
    for backend in present():
        environment = {**os.environ, "BRT_RUNTIME": backend}
        shell = ["bash", "-e", "-o", "pipefail", "-c", command]
        if subprocess.run(shell, env=environment, check=False).returncode != 0:
            print(f"failed with BRT_RUNTIME={backend}: {command}", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    if len(sys.argv) > 1:
        sys.exit(run_on_each(" ".join(sys.argv[1:])))
    print(*present())
