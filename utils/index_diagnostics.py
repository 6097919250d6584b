#!/usr/bin/env python3
"""Rewrites the list of messages in docs/diagnostics.md from the tables in lib/Support.

With --check, writes nothing and fails if the list is stale or a group is not explained.
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs" / "diagnostics.md"
MARKER = "<!-- utils/index_diagnostics.py writes the rest of this page. -->\n"
TABLES = {
    "Host": "Files, streams and calls",
    "Kernel": "Kernels",
    "Lifetime": "Lifetimes and fusion",
}
STRING = r'"(?:[^"\\]|\\.)*"'
ROW = re.compile(rf'^DIAGNOSTIC\(\w+,\s*(\w+),\s*"([^"]*)",((?:\s*{STRING})+)\)', re.MULTILINE)


@dataclass(frozen=True)
class Message:
    severity: str
    group: str
    text: str

    @property
    def flag(self) -> str:
        """Empty for a message that is always shown."""
        prefix = {"warning": "-W", "remark": "-R"}.get(self.severity)
        return prefix + self.group if prefix and self.group else ""

    def __str__(self) -> str:
        text = re.sub(r"%\d", "…", self.text)
        return f"{self.severity}: {text} [{self.flag}]".removesuffix(" []")


def read_table(name: str) -> list[Message]:
    source = (ROOT / "lib" / "Support" / f"{name}Diagnostics.def").read_text(encoding="utf-8")
    rows = ROW.findall(source)
    if len(rows) != source.count("\nDIAGNOSTIC("):
        sys.exit(f"cannot read every row of {name}Diagnostics.def")
    return [
        Message(
            severity.lower(),
            group,
            re.sub(r"\\(.)", r"\1", "".join(part[1:-1] for part in re.findall(STRING, strings))),
        )
        for severity, group, strings in rows
    ]


def main() -> None:
    old = PAGE.read_text(encoding="utf-8")
    explanations = old.partition(MARKER)[0]
    new = explanations + MARKER
    for name, title in TABLES.items():
        messages = read_table(name)
        for message in messages:
            if message.flag and f"| `{message.flag}` |" not in explanations:
                sys.exit(f"{PAGE.name} does not explain {message.flag}")
        lines = [f"{m}\n" for m in messages if m.severity != "note" and m.text != "%0"]
        new += f"\n### {title}\n\n```text\n{''.join(lines)}```\n"
    if "--check" not in sys.argv[1:]:
        PAGE.write_text(new, encoding="utf-8")
    elif new != old:
        sys.exit(f"{PAGE.name} is stale; run utils/index_diagnostics.py")


if __name__ == "__main__":
    main()
