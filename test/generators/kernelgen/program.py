"""The host program that runs a batch of kernels and compares every bit of their results."""

import struct
from collections.abc import Iterator
from pathlib import Path

from . import values
from .kernel import STRUCTS, Argument, Kernel, make_kernel
from .values import Array, Numeric, Type, Value

CODES = dict(zip(values.SCALARS, "BbBhHiIqQfd", strict=True))
ESCAPES = [f"\\{byte:o}" for byte in range(256)]

PRELUDE = r"""#include <stdio.h>
#include <string.h>

static int wrong;

static bool isNaN(const char *bytes, char code) {
    unsigned long long bits = 0;
    memcpy(&bits, bytes, code == 'd' ? 8 : 4);
    return code == 'd' ? bits << 1 > 0x7ffULL << 53 : (bits & 0x7fffffff) > 0x7f800000;
}

// `layout` has a letter for each byte of an element: x for padding, f or d at the start of a real.
static void check(const char *name, const brook::stream &result, int count, const char *layout,
                  const char *expected) {
    static char actual[4096];
    const int size = (int)strlen(layout);
    streamWrite(result, actual);
    for (int at = 0; at < count * size; at++) {
        const char code = layout[at % size];
        if (strchr("fd", code) && isNaN(actual + at, code) && isNaN(expected + at, code)) {
            at += code == 'd' ? 7 : 3;
        } else if (code != 'x' && actual[at] != expected[at]) {
            printf("%s, element %d, byte %d: %02x should be %02x\n", name, at / size, at % size,
                   actual[at] & 255, expected[at] & 255);
            wrong++;
            return;
        }
    }
}
"""


def alignment(type_: Type) -> int:
    if isinstance(type_, Numeric):
        return values.BITS[type_.scalar] // 8
    return max(map(alignment, values.parts(type_)))


def laid_out(type_: Type, value: Value) -> tuple[bytes, str]:
    """The bytes of a value on the host, and the letters that `check` takes."""
    if isinstance(type_, Numeric):
        code = CODES[type_.scalar]
        letters = code.ljust(alignment(type_), ".") * type_.width
        return struct.pack(f"<{type_.width}{code}", *value), letters
    data, letters = b"", ""
    for part, item in zip(values.parts(type_), value, strict=True):
        padding = -len(data) % alignment(part)
        part_data, part_letters = laid_out(part, item)
        data, letters = data + bytes(padding) + part_data, letters + "x" * padding + part_letters
    padding = -len(data) % alignment(type_)
    return data + bytes(padding), letters + "x" * padding


def string_of(type_: Type, elements: list[Value]) -> str:
    data = b"".join(laid_out(type_, element)[0] for element in elements)
    return '"' + "".join(map(ESCAPES.__getitem__, data)) + '"'


def prepare(argument: Argument, shape: tuple[int, int]) -> str:
    name, type_ = argument.variable.name, argument.variable.type
    data = string_of(type_, argument.given)
    if argument.kind == "constant":
        return f"{type_} {name}; memcpy((void *)&{name}, {data}, sizeof {name});"
    extents = [] if argument.kind == "gather" else list(shape[shape[0] == 1 :])
    while isinstance(type_, Array):
        extents.append(type_.extent)
        type_ = type_.element
    sizes = ", ".join(map(str, extents))
    return f"{values.declarator(type_, name)}<{sizes}>; streamRead({name}, {data});"


def host_function(kernel: Kernel) -> Iterator[str]:
    yield f"static void test_{kernel.name}() {{"
    for argument in kernel.arguments:
        yield "    " + prepare(argument, kernel.shape)
    yield f"    {kernel.name}({', '.join(a.variable.name for a in kernel.arguments)});"
    for output in (a for a in kernel.arguments if a.kind == "output"):
        name, type_ = output.variable.name, output.variable.type
        layout, expected = laid_out(type_, output.expected[0])[1], string_of(type_, output.expected)
        count = len(output.expected)
        yield f'    check("{kernel.name} {name}", {name}, {count}, "{layout}", {expected});'
    yield "}"


def write_program(path: Path, seeds: range, contracts: bool) -> None:
    kernels = [make_kernel(seed, contracts) for seed in seeds]
    lines = ["// BROOKC: -w" + ("" if contracts else " -ffp-contract=off"), PRELUDE]
    for type_ in STRUCTS:
        fields = " ".join(values.declarator(field, name) + ";" for name, field in type_.fields)
        lines.append(f"typedef struct {{ {fields} }} {type_.name};")
    for kernel in kernels:
        lines += ["", *kernel.lines, *host_function(kernel)]
    lines += ["", "int main() {", *(f"    test_{kernel.name}();" for kernel in kernels)]
    lines += [f'    printf("{len(kernels)} kernels, %d wrong outputs\\n", wrong);', "}", ""]
    path.write_text("\n".join(lines))
    path.with_suffix(".out").write_text(f"{len(kernels)} kernels, 0 wrong outputs\n")
