"""Turns the JSON that run.py writes into a Markdown table and an SVG chart.

report.py results.json [--chart chart.svg]
"""

import argparse
import json
import math
import statistics
from dataclasses import dataclass
from html import escape
from pathlib import Path

import versions
from results import FirstUse, Results, Row, Suite, milliseconds
from targets import FIRST_USE_TARGETS, MOST_STREAMS_AT_PEAK, SECTIONS, Section

SIDED = {section.suite for section in SECTIONS}
"""The suites whose sizes follow --side."""


def compare(section: Section, suites: dict[str, Suite]) -> list[Row]:
    """The section's rows of which both sides were measured. A ratio above 1 favours Brook."""
    if section.suite not in suites or section.peer_suite not in suites:
        return []
    rows: list[Row] = []
    for comparison in section.comparisons:
        ours = suites[section.suite]["measurements"].get(comparison.ours)
        peer = suites[section.peer_suite]["measurements"].get(comparison.peer)
        if ours and peer:
            ratio = ours["work"] / ours["seconds"] / (peer["work"] / peer["seconds"])
            is_own_peer = comparison.peer == comparison.ours
            rows.append(
                Row(
                    section=section.title,
                    workload=comparison.ours,
                    seconds=ours["seconds"],
                    peer=f"on {section.peer_suite}" if is_own_peer else comparison.peer,
                    peer_seconds=peer["seconds"],
                    ratio=round(ratio, 4),
                    target=comparison.target,
                )
            )
    if section.mean_target and len(rows) == len(section.comparisons):
        rows.append(
            Row(
                section=section.title,
                workload="geometric mean",
                seconds=None,
                peer="",
                peer_seconds=None,
                ratio=round(statistics.geometric_mean(row["ratio"] for row in rows), 4),
                target=section.mean_target,
            )
        )
    return rows


def compare_all(suites: dict[str, Suite]) -> list[Row]:
    return [row for section in SECTIONS for row in compare(section, suites)]


def falls_short(row: Row) -> bool:
    return row["target"] is not None and row["ratio"] < row["target"]


def first_use_table(rows: list[FirstUse]) -> list[str]:
    lines = ["", "### First use", ""]
    lines += ["| Workload | ms | Peer | ms | Ratio | Extra ms |", "|---|--:|---|--:|--:|--:|"]
    for row in rows:
        ours, peer = row["seconds"], row["peer_seconds"]
        is_short = peer / ours < FIRST_USE_TARGETS.get(row["workload"], 0)
        lines.append(
            f"| {row['workload']} | {milliseconds(ours)} | {row['peer']} | {milliseconds(peer)} "
            f"| {peer / ours:.3f}{' **short**' if is_short else ''} | {milliseconds(ours - peer)} |"
        )
    return lines


def table(results: Results) -> str:
    lines = [
        f"- `{name}`: {suite['device']}" + (f"; side {suite['side']}" if name in SIDED else "")
        for name, suite in results["suites"].items()
    ]
    section = None
    for row in results["rows"]:
        if row["section"] != section:
            section = row["section"]
            lines += ["", f"### {section}", ""]
            lines += ["| Workload | ms | Peer | ms | Ratio | Target |", "|---|--:|---|--:|--:|---|"]
        target = "" if row["target"] is None else f"{row['target']:.2f}"
        lines.append(
            f"| {row['workload']} | {milliseconds(row['seconds'])} | {row['peer']} "
            f"| {milliseconds(row['peer_seconds'])} | {row['ratio']:.3f} "
            f"| {target}{' **short**' if falls_short(row) else ''} |"
        )
    for name in results["suites"]:
        lines += versions.tables(name, results["suites"])
    if first_use := results.get("first_use"):
        lines += first_use_table(first_use)
    if start := results["start_up"]:
        lines += [
            "",
            "### Memory and start-up",
            "",
            f"| Ten gather stages over eleven streams, on {start['suite']} | Measured | Target |",
            "|---|--:|---|",
            f"| streams of memory at the peak | {start['streams_at_peak']:g} "
            f"| at most {MOST_STREAMS_AT_PEAK} |",
            f"| programs compiled with an empty cache | {start['compiled_cold']}, "
            f"in {start['milliseconds_cold']:g} ms | |",
            f"| programs compiled with a warm cache | {start['compiled_warm']}, "
            f"loaded in {start['milliseconds_warm']:g} ms | 0 |",
        ]
    return "\n".join(lines) + "\n"


@dataclass(frozen=True)
class Scale:
    """Logarithmic, so that half the peer's speed and twice its speed look alike."""

    left: int = 400
    octave: int = 80
    lowest: float = 0.25
    highest: float = 8

    def x(self, ratio: float) -> float:
        shown = min(max(ratio, self.lowest), self.highest)
        return round(self.left + self.octave * math.log2(shown / self.lowest), 1)


def chart(results: Results) -> str:
    """Bars for the rows whose peer is not Brook on another back end."""
    hidden = {section.title for section in SECTIONS if section.suite != section.peer_suite}
    scale, line = Scale(), 16
    parts, y, section = [], 48, None
    for row in (row for row in results["rows"] if row["section"] not in hidden):
        if row["section"] != section:
            section = row["section"]
            y += line + 8
            parts.append(f'<text x="8" y="{y}" font-weight="bold">{escape(section)}</text>')
        y += line
        label = f"{row['workload']} / {row['peer']}" if row["peer"] else row["workload"]
        start, end = sorted((scale.x(1), scale.x(row["ratio"])))
        colour = "#d55e00" if falls_short(row) else "#0072b2"
        parts += [
            f'<text x="16" y="{y}">{escape(label)}</text>',
            f'<rect x="{start}" y="{y - 10}" width="{max(end - start, 1):.1f}" height="11" '
            f'fill="{colour}"/>',
            f'<text x="850" y="{y}" text-anchor="end">{row["ratio"]:.2f}</text>',
        ]
        if row["target"] is not None:
            parts.append(f'<path d="M{scale.x(row["target"])} {y - 12}v15" stroke="#000"/>')

    grid = [
        f'<path d="M{scale.x(ratio)} 50V{y + 8}" stroke="{"#888" if ratio == 1 else "#ddd"}"/>'
        f'<text x="{scale.x(ratio)}" y="44" text-anchor="middle">{ratio:g}×</text>'
        for ratio in (0.25, 0.5, 1, 2, 4, 8)
    ]
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="860" height="{y + 20}" '
            'font-family="sans-serif" font-size="12">',
            '<rect width="100%" height="100%" fill="#fff"/>',
            '<text x="8" y="20" font-size="14">Brook\'s speed over its peer\'s. '
            "A black tick is the target, and an orange bar falls short of it.</text>",
            *grid,
            *parts,
            "</svg>\n",
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Prints the table for a run of the benchmarks.")
    parser.add_argument("results", type=Path, help="the JSON that run.py wrote")
    parser.add_argument("--chart", type=Path, help="also draw the chart, as SVG")
    arguments = parser.parse_args()
    results: Results = json.loads(arguments.results.read_text())
    print(table(results), end="")
    if arguments.chart:
        arguments.chart.write_text(chart(results), encoding="utf-8")


if __name__ == "__main__":
    main()
