"""Measurements that need a process of their own: what is paid once, and the peak of memory."""

import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from results import FirstUse, StartUp, parse_measurements

Environment = dict[str, str]
PROCESSES = 5


def profile(program: Path, name: str, device: Environment, side: int) -> StartUp:
    """Profiles one workload with an empty cache of programs, and then again."""
    summary = r"programs: (\d+) compiled.* in ([\d.]+) ms\n(?:.*\n)*peak stream memory: (\d+)"
    figures = []
    with tempfile.TemporaryDirectory() as cache:
        for _ in ("cold", "warm"):
            environment = {**device, "BRT_PROFILE": "1", "BRT_CACHE_DIR": cache}
            done = subprocess.run(
                [program, "^memory", str(side), "0"],
                env=environment,
                text=True,
                capture_output=True,
            )
            found = re.search(summary, done.stderr)
            if done.returncode != 0 or not found:
                sys.exit(f"run.py: the profiled run failed:\n{done.stderr}")
            figures.append(found)
    cold, warm = figures
    stream_bytes = parse_measurements(done.stdout)["ten gather stages"]["work"]
    return StartUp(
        suite=name,
        streams_at_peak=round(int(warm[3]) / stream_bytes, 2),
        compiled_cold=int(cold[1]),
        compiled_warm=int(warm[1]),
        milliseconds_cold=float(cold[2]),
        milliseconds_warm=float(warm[2]),
    )


def time_process(program: Path, device: Environment, cache: str) -> tuple[float, int]:
    """The seconds from start to exit, and the count that the program printed."""
    caches = {"BRT_CACHE_DIR": f"{cache}/brook", "CUDA_CACHE_PATH": f"{cache}/driver"}
    start = time.perf_counter()
    output = subprocess.check_output([program], env={**device, **caches})
    return time.perf_counter() - start, int(output)


def five_kernels(out: Path, device: Environment) -> list[FirstUse]:
    runs = [
        ("first-result", device),
        ("first-result", device),
        ("first-result", {**device, "BRT_OPTIMIZE": "off"}),
        ("first-result-port", device),
    ]
    rounds = []
    for _ in range(PROCESSES):
        with tempfile.TemporaryDirectory() as cache:
            times, counts = zip(
                *(time_process(out / name, settings, cache) for name, settings in runs), strict=True
            )
        # A pixel within a rounding of the threshold may fall on either side of it.
        if min(counts) == 0 or max(counts) - min(counts) > 1:
            sys.exit(f"run.py: cold, warm, unoptimised and in the port, the counts are {counts}")
        rounds.append(times)
    cold, warm, off, port = map(statistics.median, zip(*rounds, strict=True))
    return [
        FirstUse(
            workload="five kernels, cold cache", seconds=cold, peer="warm cache", peer_seconds=warm
        ),
        FirstUse(
            workload="five kernels, warm cache", seconds=warm, peer="CUDA port", peer_seconds=port
        ),
        FirstUse(
            workload="five kernels, each once",
            seconds=warm,
            peer="BRT_OPTIMIZE=off",
            peer_seconds=off,
        ),
    ]


def first_read(out: Path, device: Environment) -> list[FirstUse]:
    outputs = [subprocess.check_output([out / "first-read"], env=device) for _ in range(PROCESSES)]
    rounds = [map(float, output.split()) for output in outputs]
    first, second = map(statistics.median, zip(*rounds, strict=True))
    return [
        FirstUse(
            workload="first streamRead of 64 MiB",
            seconds=first,
            peer="the second",
            peer_seconds=second,
        )
    ]


WORKLOADS: dict[str, Callable[[Path, Environment], list[FirstUse]]] = {
    "start five kernels": five_kernels,
    "start streamRead": first_read,
}
