"""Writes programs of random kernels, each as an execution test: name.br and name.out.

A program holds the results that its kernels must give, worked out by kernelgen/values.py from the
manual's rules and not by brookc. The same seed always gives the same kernel, so one that differs
can be had alone: `generate_kernels.py folder --first 1234 --kernels 1`.

With --gathers or --loops, the kernels are loops over gathers, and the programs are for
compare_tiers.py.
"""

import argparse
from pathlib import Path

import gathergen.program
import kernelgen.program
from gathergen.accumulations import AccumulationMaker
from gathergen.kernel import Maker, make_kernel


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--first", type=int, default=0, help="the seed of the first kernel")
    parser.add_argument("--kernels", type=int, default=20)
    parser.add_argument("--per-program", type=int, default=50)
    parser.add_argument(
        "--contract",
        action="store_true",
        help="leave fused multiply-add on; without --gathers, keep to products that are exact",
    )
    parser.add_argument("--gathers", action="store_true", help="write loops over gathers")
    parser.add_argument("--loops", action="store_true", help="write long loops with several sums")
    parser.add_argument(
        "--unusual",
        type=int,
        default=2,
        help="with --gathers or --loops: a kernel's launches with unusual constants",
    )
    options = parser.parse_args()

    options.folder.mkdir(parents=True, exist_ok=True)
    seeds = range(options.first, options.first + options.kernels)
    for start in range(0, len(seeds), options.per_program):
        batch = seeds[start : start + options.per_program]
        if options.gathers or options.loops:
            stem, kind = ("loops", AccumulationMaker) if options.loops else ("gathers", Maker)
            kernels = [make_kernel(kind, seed, options.unusual) for seed in batch]
            path = options.folder / f"{stem}-{batch[0]}.br"
            gathergen.program.write_program(path, kernels, options.contract)
        else:
            path = options.folder / f"kernels-{batch[0]}.br"
            kernelgen.program.write_program(path, batch, options.contract)


if __name__ == "__main__":
    main()
