"""Checks that seeded C++ callers observe the same under BRT_OPTIMIZE=off, eager and the default.

PROGRAM is the build's lib/callers, and BRT_RUNTIME picks the back end. `PROGRAM SEED 1` runs one
caller again.
"""

import argparse
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

TIERS = {
    "off": {"BRT_OPTIMIZE": "off", "BRT_PROFILE": "1"},
    "eager": {"BRT_OPTIMIZE": "eager", "BRT_PROFILE": "1"},
    "default": {"BRT_OPTIMIZE": "", "BRT_PROFILE": "1"},
    # A profile times each launch, and so prevents graphs.
    "unprofiled": {"BRT_OPTIMIZE": "", "BRT_PROFILE": ""},
}


@dataclass(frozen=True)
class Outcome:
    observations: list[str]
    """Of each caller."""
    messages: set[str]
    """The kinds that the runtime printed. Threads decide which message of a kind comes first."""
    launches: int | None


def run(program: Path, seeds: range, tier: str) -> Outcome:
    result = subprocess.run(
        [program.absolute(), str(seeds.start), str(len(seeds))],
        env={**os.environ, **TIERS[tier]},
        capture_output=True,
        text=True,
        check=False,
    )
    if result.returncode != 0:
        sys.exit(f"{result.stderr}under {tier}, {program} ended with status {result.returncode}")
    launches = re.search(r"^launches: (\d+)", result.stderr, re.M)
    return Outcome(
        re.split(r"^caller \d+\n", result.stdout, flags=re.M)[1:],
        set(re.findall(r"^brook: .*?(?:error|warning): [^:\n]*", result.stderr, re.M)),
        int(launches[1]) if launches else None,
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--count", type=int, default=2000)
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.count)

    outcomes = {tier: run(options.program, seeds, tier) for tier in TIERS}
    off = outcomes["off"]
    found = []
    for tier, outcome in outcomes.items():
        pairs = zip(seeds, off.observations, outcome.observations, strict=True)
        found += [f"caller {seed} differs under {tier}" for seed, a, b in pairs if a != b]
        found += [f"only under off or {tier}: {m}" for m in sorted(off.messages ^ outcome.messages)]
    launches = {tier: each.launches for tier, each in outcomes.items() if each.launches}
    if launches["eager"] >= launches["off"]:
        found.append("nothing was fused")
    print(*found, f"{len(seeds)} callers, {len(found)} differences", sep="\n")
    print("launches:", ", ".join(f"{count} {tier}" for tier, count in launches.items()))
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
