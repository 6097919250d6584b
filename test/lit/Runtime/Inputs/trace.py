"""Checks that a BRT_TRACE file is one timeline, and sums up its runs of like events."""

import itertools
import json
import sys
from pathlib import Path

events = json.loads(Path(sys.argv[1]).read_text())["traceEvents"]
spans = [event for event in events if event.get("cat") in ("kernel", "transfer")]
for earlier, later in itertools.pairwise(spans):
    assert 0 <= earlier["ts"] <= earlier["ts"] + earlier["dur"] <= later["ts"] + 0.01
assert sum(span["dur"] for span in spans) > 0
for key, run in itertools.groupby(spans, lambda span: (span["cat"], span["name"])):
    print(*key, sum(span["args"]["bytes"] for span in run))
print("peak", max(event["args"]["bytes"] for event in events if event["ph"] == "C"))
