"""The host program that launches a batch of gathering kernels and prints their results.

A line whose bits may depend on the device, through fused multiply-add or the grouping of a
reduction, starts with `~`.
"""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from .constants import Values
from .kernel import Kernel, Shape, Stream

PRELUDE = Path(__file__).parent / "prelude.br"


def scalar_of(stream: Stream) -> str:
    return stream.type.rstrip("234").replace("uchar", "unsigned char")


def parent_shape(stream: Stream) -> Shape:
    margins = stream.margins or [0] * len(stream.shape)
    return [extent + 2 * margin for extent, margin in zip(stream.shape, margins, strict=True)]


def scalars_of(stream: Stream) -> int:
    return math.prod(parent_shape(stream)) * (
        int(stream.type[-1]) if stream.type[-1] in "234" else 1
    )


def sizes(shape: Shape) -> str:
    return ", ".join(map(str, reversed(shape)))


def vector(scalar: str, numbers: Sequence[float]) -> str:
    return f"{scalar}{len(numbers) if len(numbers) > 1 else ''}({', '.join(map(str, numbers))})"


def declaration(stream: Stream) -> str:
    text = f"{stream.type} {stream.name}<{sizes(parent_shape(stream))}>"
    if stream.kind != "iterator":
        return f"{text};"
    first = vector("float", [stream.start] * len(stream.shape))
    end = vector("float", [stream.start + stream.stride * extent for extent in stream.shape])
    return f"iter {text} = iter({first}, {end});"


def filling(stream: Stream, seed: int) -> str:
    return f"fill<{scalar_of(stream)}>({stream.name}, {scalars_of(stream)}, {seed});"


def argument(stream: Stream) -> str:
    if stream.margins is None:
        return stream.name
    end = [margin + extent for margin, extent in zip(stream.margins, stream.shape, strict=True)]
    return f"{stream.name}.domain({vector('int', stream.margins)}, {vector('int', end)})"


def call(kernel: Kernel, values: Values, output: str) -> str:
    constants = [constant.literal(values[constant.name]) for constant in kernel.constants]
    return f"{kernel.name}({', '.join([*constants, *map(argument, kernel.streams[:-1]), output])});"


def statements(kernel: Kernel, mark: str) -> Iterator[str]:
    *inputs, output = kernel.streams
    yield from map(declaration, kernel.streams)
    yield from (filling(s, seed) for seed, s in enumerate(inputs, 1) if s.kind != "iterator")
    for number, values in enumerate(kernel.launches):
        yield filling(output, 0)
        yield call(kernel, values, argument(output))
        # The whole parent of a view is shown, so a write outside the view is seen.
        label = f"{mark}{kernel.name} launch {number}"
        yield f'show<{scalar_of(output)}>("{label}", {output.name}, {scalars_of(output)});'
    if kernel.is_summed:
        yield f"{output.type} terms<{sizes(output.shape)}>;"
        yield f"{output.type} total = 0;"
        yield call(kernel, kernel.launches[0], "terms")
        yield f"total_{output.type}(terms, total);"
        yield f'show("{"~" if output.type == "float" else mark}{kernel.name} total", &total, 1);'


def write_program(path: Path, kernels: list[Kernel], contracts: bool) -> None:
    lines = ["// BROOKC: -w" + ("" if contracts else " -ffp-contract=off"), PRELUDE.read_text()]
    for kernel in kernels:
        lines += [*kernel.lines, f"static void test_{kernel.name}() {{"]
        lines += [
            *(f"    {line}" for line in statements(kernel, "~" if contracts else "")),
            "}",
            "",
        ]
    lines += ["int main(int argc, char **argv) {", "    chosen = argc > 1 ? argv[1] : 0;"]
    lines += [*(f'    run("{kernel.name}", test_{kernel.name});' for kernel in kernels), "}", ""]
    path.write_text("\n".join(lines))
