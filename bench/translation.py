#!/usr/bin/env python3
"""Measures how long brookc takes, as processor time, and prints it beside the targets."""

import argparse
import resource
import statistics
import subprocess
import tempfile
from pathlib import Path

KERNEL = """
kernel void smooth{n}(float image[][], float4 weights, out float result<>) {{
    float2 at = indexof(result).xy;
    float sum = 0;
    for (int step = -{n}; step <= {n}; step++)
        sum += image[at + float2(step, 0)] * weights.x + image[at + float2(0, step)] * weights.y;
    result = sum > weights.z ? sqrt(sum) : weights.w;
}}
reduce void largest{n}(float4 a<>, reduce float4 r<>) {{ r = max(r, a); }}
"""

HOST = """
#include <{header}>
int main() {{
    float data[64][64] = {{}}, image<64, 64>, result<64, 64>;
    streamRead(image, data);
    smooth0(image, float4(1, 1, 0, 0), result);
    streamWrite(result, data);
}}
"""


def kernels(count: int) -> str:
    return "".join(KERNEL.format(n=n) for n in range(count // 2))


def milliseconds(command: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (after.ru_utime - before.ru_utime + after.ru_stime - before.ru_stime)


def medians(commands: list[list[str]], runs: int) -> list[float]:
    """The commands take turns, so that a change in the machine's load reaches them all."""
    rounds = [[milliseconds(command) for command in commands] for _ in range(runs)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="an install or a release build")
    parser.add_argument("--clang", default="clang++-19")
    parser.add_argument("--runs", type=int, default=7)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:

        def translation(name: str, source: str) -> list[str]:
            path = Path(folder, f"{name}.br")
            path.write_text(source)
            return [str(options.prefix / "bin" / "brookc"), str(path)]

        print("| Input | Time | Target |\n|---|---|---|")
        (alone,) = medians([translation("alone", kernels(4))], options.runs)
        print(f"| 4 kernels, no host code | {alone:.0f} ms | 150 ms |")

        for header in ("stdio.h", "iostream"):
            clang = [options.clang, "-fsyntax-only", f"-I{options.prefix}/include"]
            brookc = translation("host", kernels(4) + HOST.format(header=header))
            ours, peer = medians([brookc, [*clang, f"{folder}/host.cpp"]], options.runs)
            print(
                f"| 4 kernels, host code with `<{header}>` | {ours:.0f} ms, {ours / peer:.2f} times"
                " `clang++ -fsyntax-only` on the output | 1.3 times |"
            )

        sizes = [translation(f"scale{count}", kernels(count)) for count in (300, 3000)]
        few, many = medians(sizes, options.runs)
        print(f"| 3,000 kernels | {many:.0f} ms, {many / few:.1f} times 300 kernels | 12 times |")


if __name__ == "__main__":
    main()
