"""Builds a program from folders with odd names, and has make read the rule for it."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

SOURCE = r"""#include "sub\k.h"
kernel void k(out int o<>) { o = K; assert(o > 0); }
const char *file = __FILE__;
"""
NAMES = ["50%2F", 'my "best" demo', "it's", "c:d#e", "back\\slash", "a\\ b\\#c", "a=b", "$x|y", "é"]


def is_current(rule: Path, output: Path) -> bool:
    Path("Makefile").write_text(rule.read_text().replace("\n", "\n\t@true\n", 1))
    status = subprocess.run(["make", "-q", "--", output], check=False).returncode
    assert status in (0, 1), rule.read_text()
    return status == 0


def check(name: str, cxx: list[str]) -> None:
    source, header = Path(name, "a.br"), Path(name, "sub", "k.h")
    header.parent.mkdir(parents=True)
    header.write_text("#define K 3\n")
    source.write_text(SOURCE)
    inside = Path(name, "a.cpp")
    subprocess.run(
        ["brookc", source, "-o", inside, "--header", inside.with_suffix(".h")], check=True
    )
    assert inside.exists()

    # Make takes an argument with `=` for a variable, so such a path is no target here.
    output, rule = Path("out" + name.replace("=", ""), "a.cpp"), Path("a.d")
    output.parent.mkdir()
    subprocess.run(["brookc", source, "-o", output, "-MD", "-MP", "-MF", rule], check=True)
    subprocess.run([*cxx, "-fsyntax-only", output], check=True)
    for changed in (source, header):
        assert is_current(rule, output), name
        os.utime(changed, (output.stat().st_mtime + 1,) * 2)
        assert not is_current(rule, output), name
        os.utime(changed, (1, 1))


for folder in NAMES:
    check(folder, shlex.split(sys.argv[1]))
