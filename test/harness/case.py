"""An execution test: a program, and beside it what it prints on every back end and tier.

    name.br    the program
    name.out   its standard output, exactly
    name.err   its standard error, where `...` stands for any text; absent if it prints nothing

The program may carry these comments:

    // BROOKC: <flags>    further flags for brookc
    // CXX: <flags>       further flags for the C++ compiler
    // LARGE              too much work for Oclgrind's interpreter, and for quick mode's eager tier

Nothing here needs a compiler, so a bundle takes this file along.
"""

import difflib
import re
import shlex
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

TIMEOUT_SECONDS = 900
DEFAULT_TIER = "default"
TIERS = ["off", DEFAULT_TIER, "eager"]
"""BRT_OPTIMIZE's settings. They share a kernel cache, which eager is the last to fill."""


class Failure(Exception):
    """A test failed; the message is the whole report."""


def run(
    command: Sequence[str | Path], environment: Mapping[str, str], folder: Path | None = None
) -> subprocess.CompletedProcess[str]:
    """Runs a command that must succeed."""
    shown = shlex.join(map(str, command))
    try:
        result = subprocess.run(
            command,
            env=environment,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise Failure(f"$ {shown}\nstill running after {TIMEOUT_SECONDS} s") from error
    if result.returncode != 0:
        raise Failure(f"$ {shown}\n{result.stdout}{result.stderr}exit status {result.returncode}")
    return result


def lesser_instruction_sets() -> list[str]:
    """Those of BRT_CPU_ISA's settings that are below this processor's best."""
    has_avx512 = "avx512vl" in Path("/proc/cpuinfo").read_text().split()
    return ["baseline", "avx2"] if has_avx512 else ["baseline"]


def tiers_of(backend: str) -> list[str]:
    """The CPU back end compiles nothing at run time, but has loops for each instruction set."""
    return ["off", DEFAULT_TIER, *lesser_instruction_sets()] if backend == "cpu" else TIERS


def environment_for(backend: str, tier: str, base: Mapping[str, str]) -> dict[str, str]:
    result = {**base, "BRT_RUNTIME": backend}
    result.pop("BRT_OPTIMIZE", None)
    if tier != DEFAULT_TIER:
        result["BRT_OPTIMIZE" if tier in TIERS else "BRT_CPU_ISA"] = tier
    return result


def matches(pattern: str, text: str) -> bool:
    """Whether text equals pattern, in which `...` is any text, and alone on a line any lines."""
    expression = "".join(
        r"(?:.*\n)*?"
        if line.strip() == "..."
        else ".*".join(map(re.escape, line.rstrip().split("..."))) + r" *\n"
        for line in pattern.splitlines()
    )
    return bool(re.fullmatch(expression, "".join(f"{line}\n" for line in text.splitlines())))


def without_device_notes(text: str) -> str:
    """Leaves out what libbrook says of the machine's devices, whatever the program."""
    return re.sub(r"^brook: warning: (running on|the device) .*\n", "", text, flags=re.MULTILINE)


def difference(expected: str, actual: str) -> str:
    lines = difflib.unified_diff(
        expected.splitlines(), actual.splitlines(), "expected", "actual", n=1, lineterm=""
    )
    return "\n".join(lines) or "the line ends differ"


@dataclass(frozen=True)
class Case:
    source: Path

    def flags(self, tool: str) -> list[str]:
        found = re.findall(rf"^// {tool}:(.*)$", self._text(), re.MULTILINE)
        return shlex.split(" ".join(found))

    @property
    def is_large(self) -> bool:
        return bool(re.search(r"^// LARGE\b", self._text(), re.MULTILINE))

    @property
    def files(self) -> list[Path]:
        candidates = (self.source.with_suffix(suffix) for suffix in (".br", ".out", ".err"))
        return [path for path in candidates if path.exists()]

    def check(
        self, command: Sequence[str | Path], backend: str, tier: str, environment: Mapping[str, str]
    ) -> None:
        """Runs the built program on one back end and tier, and compares what it prints."""
        settings = " ".join(f"{k}={v}" for k, v in environment_for(backend, tier, {}).items())
        label = f"$ {settings} {shlex.join(map(str, command))}"
        try:
            result = run(
                command, environment_for(backend, tier, environment), Path(command[-1]).parent
            )
        except Failure as failure:
            raise Failure(f"with {settings}:\n{failure}") from failure
        out = self.source.with_suffix(".out").read_text()
        err_file = self.source.with_suffix(".err")
        err = err_file.read_text() if err_file.exists() else ""
        problems = []
        if result.stdout != out:
            problems.append(f"standard output:\n{difference(out, result.stdout)}")
        if not matches(err, without_device_notes(result.stderr)):
            problems.append(f"standard error:\n{difference(err, result.stderr)}")
        if problems:
            raise Failure("\n".join([label, *problems]))

    def _text(self) -> str:
        return self.source.read_text(errors="replace")
