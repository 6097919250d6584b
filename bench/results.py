"""The contents of results.json, and how its figures are printed."""

import json
from typing import NotRequired, TypedDict


class Measurement(TypedDict):
    seconds: float
    work: float


class Suite(TypedDict):
    device: str
    side: int
    measurements: dict[str, Measurement]


class StartUp(TypedDict):
    suite: str
    streams_at_peak: float
    compiled_cold: int
    compiled_warm: int
    milliseconds_cold: float
    milliseconds_warm: float


class FirstUse(TypedDict):
    """Something that a process does once, beside what it should cost little more than."""

    workload: str
    seconds: float
    peer: str
    peer_seconds: float


class Row(TypedDict):
    section: str
    workload: str
    seconds: float | None
    peer: str
    peer_seconds: float | None
    ratio: float
    target: float | None


class Results(TypedDict):
    suites: dict[str, Suite]
    start_up: StartUp | None
    rows: list[Row]
    first_use: NotRequired[list[FirstUse]]


def parse_measurements(output: str) -> dict[str, Measurement]:
    """Where a peer has several versions under one name, the fastest counts."""
    lines = sorted(map(json.loads, output.splitlines()), key=lambda line: -line["seconds"])
    return {line["name"]: Measurement(seconds=line["seconds"], work=line["work"]) for line in lines}


def milliseconds(seconds: float | None) -> str:
    return "" if seconds is None else f"{seconds * 1e3:.4g}"
