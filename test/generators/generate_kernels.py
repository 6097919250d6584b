"""Writes programs of random kernels, each as an execution test: name.br and name.out.

A program holds the results that its kernels must give, worked out by kernelgen/values.py from the
manual's rules and not by brookc. The same seed always gives the same kernel, so one that differs
can be had alone: `generate_kernels.py folder --first 1234 --kernels 1`.
"""

import argparse
from pathlib import Path

from kernelgen.program import write_program


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--first", type=int, default=0, help="the seed of the first kernel")
    parser.add_argument("--kernels", type=int, default=20)
    parser.add_argument("--per-program", type=int, default=50)
    parser.add_argument(
        "--contract",
        action="store_true",
        help="leave fused multiply-add on, and keep to kernels whose float products are exact",
    )
    options = parser.parse_args()

    options.folder.mkdir(parents=True, exist_ok=True)
    seeds = range(options.first, options.first + options.kernels)
    for start in range(0, len(seeds), options.per_program):
        batch = seeds[start : start + options.per_program]
        write_program(options.folder / f"kernels-{batch[0]}.br", batch, options.contract)


if __name__ == "__main__":
    main()
