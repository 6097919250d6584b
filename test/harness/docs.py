"""Runs the code in one page of the manual: `docs.py page.md`.

The page's fenced blocks are taken in order, in one scratch folder:

- A block whose first line is a comment that holds only a file name (`// saxpy.br`) is saved there.
- Any other `brook` block must translate without an error.
- In a `console` block each `$ ` line is run, and must print the lines below it, in which `...`
  stands for any text. It must succeed, unless those lines mention an error.
- Other blocks (`sh`, `c`, `text`) are not run.
"""

import re
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

from build import Build
from case import TIMEOUT_SECONDS, Failure, difference, matches, run, without_device_notes

BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"(?://|#) ([\w/-]+\.\w+|Makefile)\n")


def run_console(text: str, build: Build, folder: Path) -> None:
    for entry in re.split(r"^\$ ", text.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        command, _, expected = entry.partition("\n")
        result = subprocess.run(
            ["bash", "-c", command],
            env=build.environment(),
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
        if not matches(expected.rstrip(), without_device_notes(result.stdout).rstrip()):
            raise Failure(f"$ {command}\n{difference(expected, result.stdout)}")
        if result.returncode != 0 and "error" not in expected.lower():
            raise Failure(f"$ {command}\n{result.stdout}exit status {result.returncode}")


def run_block(language: str, text: str, build: Build, folder: Path) -> None:
    if language == "console":
        run_console(text, build, folder)
    elif name := FILE_NAME.match(text):
        (folder / name[1]).parent.mkdir(parents=True, exist_ok=True)
        (folder / name[1]).write_text(text)
    elif language == "brook":
        (folder / "block.br").write_text(text)
        run([build.brookc, "block.br", "-o", "block.cpp"], build.environment(), folder)


def run_page(page: Path) -> int:
    build = Build.current()
    text = page.read_text()
    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        (Path(scratch) / "examples").symlink_to(build.source / "examples")
        for block in BLOCK.finditer(text):
            try:
                run_block(block[1], textwrap.dedent(block[2]), build, Path(scratch))
            except Failure as failure:
                line = text.count("\n", 0, block.start()) + 1
                print(f"{page}:{line}: {failure}", file=sys.stderr)
                failures += 1
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(run_page(Path(sys.argv[1])))
