"""Prepares CUDA files for the stand-in in cuda/, in place: `stand_in.py file...`."""

import re
import sys
from pathlib import Path


def rewrite(path: Path) -> None:
    """Replaces the two constructs of CUDA that no macro can."""
    text = re.sub(
        r"(\w+)<<<(.*?)>>>",
        r"cuda_stand_in::launch([](auto... all) { \1(all...); }, \2)",
        path.read_text(),
        flags=re.DOTALL,
    )
    path.write_text(re.sub(r"extern (__shared__ .*)\[\];", r"\1[48 << 10];", text))


if __name__ == "__main__":
    for name in sys.argv[1:]:
        rewrite(Path(name))
