#!/usr/bin/env python3
"""Measures the processor time of brookc, and of g++ on a long kernel, beside the targets."""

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


def double_sha256() -> str:
    """Both hashes written out over uint4, as a miner has them. The constants are stand-ins."""
    lines = [
        "#define R(x, n) ((x >> n) | (x << (32 - n)))",
        "kernel void mine(uint4 nonce<>, uint4 block[], out uint4 digest<>) {",
        *(f"uint4 w{i} = {'nonce' if i == 3 else f'block[{i}]'};" for i in range(16)),
        "uint4 a, b, c, d, e, f, g, h, t;",
    ]
    for _ in range(2):
        state = list("abcdefgh")
        lines += [f"{name} = {0x6A09E667 + 97 * i}u;" for i, name in enumerate(state)]
        for i in range(64):
            w, w1, w9, w14 = (f"w{(i + ahead) % 16}" for ahead in (0, 1, 9, 14))
            if i >= 16:
                lines += [
                    f"{w} += (R({w1}, 7) ^ R({w1}, 18) ^ ({w1} >> 3)) + {w9};",
                    f"{w} += R({w14}, 17) ^ R({w14}, 19) ^ ({w14} >> 10);",
                ]
            a, b, c, d, e, f, g, h = state
            lines += [
                f"t = {h} + (R({e}, 6) ^ R({e}, 11) ^ R({e}, 25)) + (({e} & {f}) ^ (~{e} & {g}));",
                f"t += {0x428A2F98 + 104729 * i}u + {w}; {d} += t;",
                f"{h} = t + (R({a}, 2) ^ R({a}, 13) ^ R({a}, 22));",
                f"{h} += ({a} & {b}) ^ ({a} & {c}) ^ ({b} & {c});",
            ]
            state = [h, *state[:-1]]
        lines += [f"w{i} = {name} + {0x6A09E667 + 97 * i}u;" for i, name in enumerate(state)]
        lines += [f"w{i} = {padding}u;" for i, padding in enumerate([1 << 31, *[0] * 6, 256], 8)]
    return "\n".join([*lines, "digest = w0 ^ w7;", "}\n"])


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

        subprocess.run(translation("miner", double_sha256()), check=True)
        compiler = ["g++", "-O2", "-c", f"-I{options.prefix}/include", "-o", f"{folder}/miner.o"]
        seconds = milliseconds([*compiler, f"{folder}/miner.cpp"]) / 1000
        print(f"| `g++ -O2` on a double SHA-256 over `uint4` | {seconds:.1f} s | 20 s |")


if __name__ == "__main__":
    main()
