"""The tables of the programs and the sweep, whose workloads have several versions on each side."""

import statistics
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from results import Suite, milliseconds
from targets import (
    CPU_TARGETS,
    FUSION_TARGETS,
    ISPC_TARGET,
    LEAST_SWEPT_SECONDS,
    LOOP_TARGETS,
    MOST_SPREAD,
    OPENCL_TARGET,
    PORT_TARGET,
)


@dataclass
class Case:
    """One computation at one size, and the seconds that each of its versions took."""

    family: str
    computation: str
    size: int
    brook: dict[str, float] = field(default_factory=dict)
    peers: dict[str, float] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return f"{self.family} {self.computation} {self.size}"

    @property
    def target(self) -> float:
        """Of a program, against its port."""
        if self.family == "cpu-program":
            return CPU_TARGETS[self.computation]
        return (LOOP_TARGETS | FUSION_TARGETS).get(self.name, PORT_TARGET)


def cases_of(suite: Suite) -> list[Case]:
    """Those of which both Brook and the port were measured. Cases.cpp gives the names."""
    found: dict[str, Case] = {}
    for name, measurement in suite["measurements"].items():
        if " / " in name:
            workload, side, version = name.split(" / ")
            family, computation, size = workload.split()
            case = found.setdefault(workload, Case(family, computation, int(size)))
            (case.brook if side == "brook" else case.peers)[version] = measurement["seconds"]
    complete = [case for case in found.values() if case.brook and "port" in case.peers]
    return sorted(complete, key=lambda case: (case.computation, case.size))


def row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def figure(ratio: float, is_short: bool) -> str:
    return f"**{ratio:.2f}**" if is_short else f"{ratio:.2f}"


def program_table(cases: list[Case]) -> Iterator[str]:
    yield "| Program | ms | Port, ms | Ratio | Fastest peer | ms | Ratio |"
    yield "|---|--:|--:|--:|---|--:|--:|"
    to_port, to_best = [], []
    for case in cases:
        (ours,), port = case.brook.values(), case.peers["port"]
        technique, best = min(case.peers.items(), key=lambda peer: peer[1])
        to_port.append(port / ours)
        to_best.append(best / ours)
        yield row(
            f"{case.computation} {case.size}",
            milliseconds(ours),
            milliseconds(port),
            figure(port / ours, port / ours < case.target),
            technique,
            milliseconds(best),
            f"{best / ours:.2f}",
        )
    means = [f"{statistics.geometric_mean(ratios):.2f}" for ratios in (to_port, to_best)]
    yield row("geometric mean", "", "", means[0], "", "", means[1])


def ispc_table(cases: list[Case]) -> Iterator[str]:
    yield "| Program | ISPC, ms | Ratio |"
    yield "|---|--:|--:|"
    ratios = []
    for case in cases:
        (ours,), peer = case.brook.values(), case.peers["ISPC"]
        ratios.append(peer / ours)
        yield row(f"{case.computation} {case.size}", milliseconds(peer), f"{peer / ours:.2f}")
    mean = statistics.geometric_mean(ratios)
    yield row("geometric mean", "", figure(mean, mean < ISPC_TARGET))


def sweep_table(cases: list[Case], has_targets: bool) -> Iterator[str]:
    """For one computation: each spelling's speed over the port's, and the spread between them."""
    spellings = sorted({spelling for case in cases for spelling in case.brook})
    yield row(cases[0].computation, "Port, ms", *spellings, "Spread")
    yield "|--:" * (len(spellings) + 3) + "|"
    for case in cases:
        port = case.peers["port"]
        judged = {s for s, t in case.brook.items() if has_targets and t > LEAST_SWEPT_SECONDS}
        cells = {
            spelling: figure(port / seconds, spelling in judged and port / seconds < PORT_TARGET)
            for spelling, seconds in case.brook.items()
        }
        spread = max(case.brook.values()) / min(case.brook.values())
        yield row(
            case.size,
            milliseconds(port),
            *(cells.get(spelling, "") for spelling in spellings),
            figure(spread, bool(judged) and spread > MOST_SPREAD),
        )


def opencl_table(cases: list[Case], on_cuda: list[Case]) -> Iterator[str]:
    yield "| Program | ms | Over the port | Over Brook on CUDA |"
    yield "|---|--:|--:|--:|"
    seconds_on_cuda = {case.name: min(case.brook.values()) for case in on_cuda}
    for case in cases:
        (ours,), peer = case.brook.values(), seconds_on_cuda.get(case.name)
        yield row(
            f"{case.computation} {case.size}",
            milliseconds(ours),
            f"{case.peers['port'] / ours:.2f}",
            figure(peer / ours, peer / ours < OPENCL_TARGET) if peer else "",
        )


def tables(name: str, suites: dict[str, Suite]) -> list[str]:
    cases = cases_of(suites[name])
    if not cases:
        return []
    if name == "opencl-programs":
        on_cuda = cases_of(suites["programs"]) if "programs" in suites else []
        return ["", "### Programs on OpenCL", "", *opencl_table(cases, on_cuda)]
    has_targets = not name.startswith("cpu")
    lines = ["", f"### {'The sweep' if cases[0].family == 'sweep' else 'Programs'}"]
    lines[-1] += "" if has_targets else " on the CPU"
    if cases[0].family != "sweep":
        lines += ["", *program_table(cases)]
        in_ispc = [case for case in cases if "ISPC" in case.peers]
        return [*lines, "", *ispc_table(in_ispc)] if in_ispc else lines
    for _, group in groupby(cases, key=lambda case: case.computation):
        lines += ["", *sweep_table(list(group), has_targets)]
    return lines
