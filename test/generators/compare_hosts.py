"""Checks that seeded host programs print the same with fusion and early release on and off.

    compare_hosts.py FOLDER [--first SEED] [--count N] [--batch N] [--cxx COMPILER]

brookc and libbrook must be on the usual paths, as they are under lit. BRT_RUNTIME picks the back
end. The sources stay in FOLDER; `--first SEED --count 1` isolates a program that differs.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
from collections import Counter
from pathlib import Path

from hostgen.indirect import Construct, IndirectProgram

PRELUDE = Path(__file__).parent / "hostgen" / "prelude.br"
MODES = {"on": [], "off": ["-fno-fuse", "-fno-early-release"]}
ADDED_CALLS = ("expectCalls", "discard", "release")


def source_for(seeds: range, totals: Counter[str]) -> str:
    writers = [IndirectProgram(seed) for seed in seeds]
    programs = "\n".join(writer.write() for writer in writers)
    totals.update(kind.value for writer in writers for kind in writer.written)
    runs = "".join(f"  run({seed}, program{seed});\n" for seed in seeds)
    return f"{PRELUDE.read_text()}\n{programs}\nint main() {{\n{runs}}}\n"


def run(source: Path, mode: str, cxx: list[str], totals: Counter[str]) -> tuple[str, list[str]]:
    """Builds and runs the source in one mode. Gives its output and the runtime's messages."""
    translated, program = source.with_suffix(f".{mode}.cpp"), source.with_suffix(f".{mode}")
    subprocess.run(["brookc", "-w", *MODES[mode], source, "-o", translated], check=True)
    flags = ["-w", "-DLATE", "-pthread"]
    subprocess.run([*cxx, *flags, translated, "-lbrook", "-o", program], check=True)
    result = subprocess.run(
        [program],
        env={**os.environ, "BRT_PROFILE": "1"},
        capture_output=True,
        text=True,
        check=True,
    )
    for call in ADDED_CALLS:
        totals[f"{call} {mode}"] += translated.read_text().count(f"::brook::abi::{call}(")
    totals[f"launches {mode}"] += int(re.findall(r"^launches: (\d+)", result.stderr, re.M)[0])
    return result.stdout, re.findall(r"^brook: .*(?:error|warning): .*", result.stderr, re.M)


def differences(seeds: range, folder: Path, cxx: list[str], totals: Counter[str]) -> list[str]:
    source = folder / f"hosts{seeds[0]}.br"
    source.write_text(source_for(seeds, totals))
    (on, on_messages), (off, off_messages) = (run(source, mode, cxx, totals) for mode in MODES)
    outputs = zip(seeds, on.split("program ")[1:], off.split("program ")[1:], strict=True)
    found = [f"{source}: program {seed} differs" for seed, a, b in outputs if a != b]
    return found + [f"in one mode only: {m}" for m in sorted({*on_messages} ^ {*off_messages})]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--batch", type=int, default=500, help="programs in one source file")
    parser.add_argument("--cxx", type=shlex.split, default=["c++"])
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)

    seeds = range(options.first, options.first + options.count)
    totals: Counter[str] = Counter()
    found = []
    for start in range(0, len(seeds), options.batch):
        batch = seeds[start : start + options.batch]
        found += differences(batch, options.folder.resolve(), options.cxx, totals)
    print(*found, f"{len(seeds)} programs, {len(found)} differences", sep="\n")
    print("programs with:", ", ".join(f"{totals[kind.value]} {kind.value}" for kind in Construct))
    print("added:", ", ".join(f"{totals[f'{call} on']} {call}" for call in ADDED_CALLS))
    print(f"launches: {totals['launches on']} with, {totals['launches off']} without")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
