"""Runs brookc and compares its diagnostics with the comments in the source, as clang -verify does.

    verify_diagnostics.py file.br [flags for brookc]

A comment `error: text`, `warning: text` or `note: text` expects a message on its own line that
contains the text. `error@+1:` and `note@-2:` expect one on another line, and ` | ` separates
several. Any other message fails the test, as does the wrong exit status.
"""

import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

EXPECTATION = re.compile(r"(?://|\|) (error|warning|note)(?:@([-+]\d+))?: (.*?)(?= \| [ewn]|$)")
MESSAGE = re.compile(r"^.*?:(\d+):\d+: (error|warning|note): (.*)$", re.MULTILINE)


@dataclass(frozen=True)
class Message:
    line: int
    severity: str
    text: str

    def satisfies(self, expected: "Message") -> bool:
        same_place = (self.line, self.severity) == (expected.line, expected.severity)
        return same_place and expected.text in self.text


def expectations(source: Path) -> list[Message]:
    return [
        Message(number + int(offset or 0), severity, text)
        for number, line in enumerate(source.read_text().splitlines(), 1)
        for severity, offset, text in EXPECTATION.findall(line)
    ]


def main() -> int:
    source = Path(sys.argv[1])
    command = ["brookc", "--emit=ir", "-o", "-", *sys.argv[1:]]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    seen = [Message(int(line), kind, text) for line, kind, text in MESSAGE.findall(run.stderr)]
    expected = expectations(source)

    problems = []
    for wanted in expected:
        if match := next((message for message in seen if message.satisfies(wanted)), None):
            seen.remove(match)
        else:
            problems.append(f"{source}:{wanted.line}: missing {wanted.severity}: {wanted.text}")
    problems += [f"{source}:{m.line}: unexpected {m.severity}: {m.text}" for m in seen]
    if run.returncode != any(wanted.severity == "error" for wanted in expected):
        problems.append(f"brookc exited with status {run.returncode}:\n{run.stderr}")
    print("\n".join(problems), file=sys.stderr)
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main())
