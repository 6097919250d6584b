"""One random kernel that gathers, with the shapes and constants of its launches."""

import math
import re
from dataclasses import dataclass, field
from itertools import product
from random import Random
from typing import ClassVar

from .constants import Constant, Term, Values
from .loops import STYLES, Loop, indented

AXES = "xyz"
# By rank. Most leave a partial tile, and some are smaller than one.
EXTENTS = {
    1: [1, 7, 64, 255, 1000, 1025, 2310, 4099],
    2: [1, 3, 8, 17, 31, 32, 33, 45, 64, 67, 100, 128, 130, 257],
    3: [1, 3, 4, 9, 10, 16, 21, 35],
}
# The type of a kernel's sum, and the types that it gathers.
ELEMENTS = [
    *5 * [("float", "float")],
    ("float", "uchar"),
    ("float2", "float2"),
    ("float3", "float3"),
    ("float4", "float4"),
    ("double", "double"),
    ("int", "int"),
]
# The access patterns that have schedules of their own, and one that mixes everything.
PATTERNS = ["stencil", "window", "product", "pairs", "mixed", "mixed"]
MOST_ROUNDS = 1_500_000
"""Of the innermost loop, over all the instances of a launch."""

Shape = list[int]
"""Extents, x first."""


@dataclass(frozen=True)
class Stream:
    name: str
    kind: str
    type: str
    shape: Shape
    margins: Shape | None = None
    """For a view: how far its parent reaches past it, at both ends of each axis."""
    start: float = 0
    stride: float = 1
    """An iterator's first value, and the distance to the next."""

    def parameter(self) -> str:
        if self.kind == "gather":
            return f"{self.type} {self.name}{'[]' * len(self.shape)}"
        prefix = {"input": "", "output": "out ", "iterator": "iter "}[self.kind]
        return f"{prefix}{self.type} {self.name}<>"


@dataclass
class Kernel:
    name: str
    lines: list[str]
    constants: list[Constant]
    streams: list[Stream]
    """The output is the last."""
    launches: list[Values]
    is_summed: bool
    """Whether the host also reduces its output, in a way that can be fused."""


@dataclass
class Maker:
    name: str
    random: Random
    constants: list[Constant] = field(default_factory=list)
    streams: list[Stream] = field(default_factory=list)
    loops: list[Loop] = field(default_factory=list)
    helpers: list[str] = field(default_factory=list)
    declarations: list[str] = field(default_factory=list)
    counters: list[str] = field(default_factory=list)
    """The variables that the enclosing loops step."""
    extents: ClassVar = EXTENTS

    def __post_init__(self) -> None:
        choice = self.random.choice
        self.pattern = choice(PATTERNS)
        self.rank = choice([1, 2, 2, 2, 2, 3])
        self.shape = [choice(self.extents[self.rank]) for _ in range(self.rank)]
        self.sum, self.element = choice(ELEMENTS)
        self.scalar = choice(["float", "float", "int"])
        self.positions = [f"p.{axis}" for axis in AXES[: self.rank]]
        self.length = choice([1, 2, 3, 7, 8, 16, 31, 33, 70])
        # Half the kernels keep to their pattern, so that they get its schedule.
        self.oddness = 0.3 if self.pattern == "mixed" else choice([0, 0.12])
        self.edges = choice(["left alone", "left alone", "clamped", "wrapped"])

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def is_odd(self) -> bool:
        return self.chance(self.oddness)

    def number(self, value: float) -> Term:
        return Term.literal(value, self.scalar)

    def constant(self, usual: int, may_be_large: bool = True) -> Term:
        made = Constant(f"c{len(self.constants)}", self.scalar, usual, may_be_large)
        self.constants.append(made)
        return Term.named(made.name, made.scalar)

    def known(self, usual: int) -> Term:
        return self.constant(usual) if self.chance(0.7) else self.number(usual)

    def stream(self, kind: str, type_: str, shape: Shape) -> Stream:
        margins = [self.random.randint(0, 3) for _ in shape] if self.chance(0.2) else None
        self.streams.append(Stream(f"{kind[0]}{len(self.streams)}", kind, type_, shape, margins))
        return self.streams[-1]

    def gather(self) -> Stream:
        """Of the extents that the pattern reads, or somewhat more or fewer."""
        rank = self.random.randint(1, 3) if self.chance(0.2) else self.rank
        shape = (self.shape + [3, 3])[:rank]
        if self.pattern in ("product", "pairs"):
            shape = [max(extent, self.length) for extent in shape]
        if rank == 1 and self.chance(0.5):
            shape = [math.prod(self.shape) + self.length]
        if self.chance(0.3):
            shape = [max(1, self.random.choice([n - 1, n + 2, n // 2, 1])) for n in shape]
        return self.stream("gather", self.element, shape)

    def bounds(self) -> tuple[Term, Term]:
        """The lowest and the highest value of a counter, of which the test may leave one out."""
        kinds = ["radius", "width", "around", "count"] if self.pattern == "window" else ["count"]
        if self.is_odd():
            kinds = ["radius", "around", "from", "from", "between", "triangle"]
        size = self.random.randint(1, 3)
        position = Term.named(self.random.choice(self.positions), self.scalar)
        match self.random.choice(kinds):
            case "radius":
                radius = self.known(size)
                return -radius, radius
            case "width":
                span = self.known(2 * size + 1)
                return (-span).halved(), span.halved()
            case "around":
                radius = self.constant(size, may_be_large=False)
                return position.plus(radius, -1), position.plus(radius)
            case "from":
                base = self.constant(self.random.randint(-2, 5))
                return base, base.plus(self.known(3 * size))
            case "between":
                return self.constant(size), self.constant(size + self.length)
            case "triangle":
                return self.number(0), position
        is_short = self.pattern == "window" or self.loops
        return self.number(0), self.known(2 * size + 1 if is_short else self.length)

    def loop(self, counter: str) -> Loop:
        low, high = self.bounds()
        step = self.number(1)
        if self.chance(0.25):
            by = self.random.choice([2, 3, 4, 0.5 if self.scalar == "float" else 1])
            step = self.known(int(by)) if by >= 1 else self.number(by)
        style = self.random.choice(STYLES)
        most = self.random.randint(3, 9) if style == "countdown" or self.is_odd() else None
        if self.chance(0.3):
            return Loop(counter, high, self.random.choice([">", ">="]), low, step, -1, style, most)
        # Only these are sure to meet a limit that follows the position, whatever the position is.
        meets = "p." not in high.text or step.text == "1"
        comparison = self.random.choice(["<", "<", "<", "<=", "<=", "!=" if meets else "<"])
        return Loop(counter, low, comparison, high, step, 1, style, most)

    def divided(self, index: str) -> tuple[str, str]:
        """A flat index as a column and a row."""
        width = self.known(self.random.choice([3, 4, self.shape[0]])).text
        if self.scalar == "int":
            return f"({index}) % {width}", f"({index}) / {width}"
        row = f"floor(({index}) / {width})"
        return self.random.choice([f"fmod({index}, {width})", f"({index}) - {row} * {width}"]), row

    def disguised(self, index: str) -> str:
        """Moves a subscript far away, or puts it out of an analysis's easy reach."""
        other = self.random.choice(self.positions + self.counters)
        match self.random.randrange(9):
            case 0:
                return f"{index} + {self.constant(self.random.choice([1, -2, 40, -300])).text}"
            case 1:
                return f"({index}) * {self.known(self.random.choice([2, 3, -1])).text}"
            case 2:
                return f"{self.known(self.shape[0] - 1).text} - ({index})"
            case 3:
                return self.random.choice(self.divided(index))
            case 4:
                return f"min(max({index}, {self.number(0).text}), {self.known(self.shape[0]).text})"
            case 5:
                return f"{index} + {self.random.choice(['0.5f', '0.999f', '-0.001f', '-0.25f'])}"
            case 6:
                return self.random.choice(
                    [f"floor(({index}) * 0.5f)", f"(int)({index})", f"abs({index})"]
                    + [f"({type_})(int)({index})" for type_ in ("uint", "long")]
                )
            case 7:
                table = self.stream("gather", "int", [11])
                return f"{index} + {table.name}[{other}] % 5"
        return f"{index} {self.random.choice('+-*')} {other}"

    def bounded(self, index: str, axis: int) -> str:
        """A neighbour's subscript, as this kernel treats the edges."""
        if self.edges == "left alone" or axis >= self.rank:
            return index
        if self.edges == "clamped":
            return f"clamp({index}, {self.number(0).text}, {self.known(self.shape[axis] - 1).text})"
        n = self.known(self.shape[axis]).text
        return f"({index} + {n}) % {n}" if self.scalar == "int" else f"fmod({index} + {n}, {n})"

    def subscripts(self, rank: int, factor: int) -> list[str]:
        """One for each axis, x first. The two factors of a product walk along different axes."""
        pattern = self.random.choice(PATTERNS[:4]) if self.pattern == "mixed" else self.pattern
        indices = (self.positions + 2 * [self.number(1).text])[:3]
        walkers = self.counters[::-1]
        if len(walkers) == 1 and pattern != "product" and self.chance(0.3):
            walkers = list(self.divided(walkers[0]))
        if pattern == "stencil" or not walkers:
            offsets = [self.number(self.random.randint(-2, 2)).text for _ in indices]
            indices = [f"{index} + {by}" for index, by in zip(indices, offsets, strict=True)]
            indices = [self.bounded(index, axis) for axis, index in enumerate(indices)]
        elif pattern == "product":
            indices[factor if self.chance(0.8) else 0] = walkers[0]
        elif pattern == "pairs" or factor == 1:
            indices = (walkers + 2 * [self.number(0).text])[:3]
        else:
            for axis, walker in enumerate(walkers[:3]):
                sign = self.random.choice("++-")
                indices[axis] = self.bounded(f"{indices[axis]} {sign} {walker}", axis)
        if rank == 1 and (self.rank > 1 or len(walkers) > 1):
            indices = [f"({indices[1]}) * {self.known(self.shape[0]).text} + ({indices[0]})"]
        if self.is_odd():
            self.random.shuffle(indices)
        return [self.disguised(index) if self.is_odd() else index for index in indices[:rank]]

    def read(self, gather: Stream, factor: int) -> str:
        indices = self.subscripts(len(gather.shape), factor)
        vector = f"{self.scalar}{len(indices) if len(indices) > 1 else ''}"
        joined = f"{vector}({', '.join(indices)})"
        if self.chance(0.15):
            helper = f"{self.name}_at{len(self.helpers)}"
            signature = f"kernel {gather.type} {helper}({gather.parameter()}, {vector} at)"
            self.helpers.append(f"{signature} {{ return {gather.name}[at]; }}")
            return f"{helper}({gather.name}, {joined})"
        if self.chance(0.4):
            return f"{gather.name}[{joined}]"
        return gather.name + "".join(f"[{index}]" for index in reversed(indices))

    def boundary(self) -> str:
        axis = self.random.randrange(self.rank)
        at = self.positions[axis]
        if self.counters and self.chance(0.6):
            at += f" + {self.random.choice(self.counters)}"
        low = f"{at} {self.random.choice(['>', '>=', '!='])} {self.number(0).text}"
        high = f"{at} {self.random.choice(['<', '<='])} {self.known(self.shape[axis] - 1).text}"
        return self.random.choice([low, high, f"{low} && {high}"])

    def accumulation(self, gathers: list[Stream]) -> str:
        term = self.read(gathers[0], 0)
        if self.pattern == "product" or (self.counters and self.chance(0.5)):
            term += f" * {self.read(gathers[-1], 1)}"
        elif self.chance(0.5):
            term += f" * {'3' if self.sum == 'int' else '0.3f'}"
        if self.pattern == "pairs":
            term = f"({term} - own) * own"
        if self.counters and self.is_odd():
            term += f" + {self.random.choice(self.counters)}"
        spellings = 4 * [f"sum += {term};"] + [f"sum = {term} - sum;", f"sum = max(sum, {term});"]
        if self.chance(0.25):
            test = self.boundary()
            spellings = [f"if ({test}) sum += {term};", f"sum += {test} ? {term} : own;"]
        return self.random.choice(spellings)

    def nest(self, depth: int, gathers: list[Stream]) -> list[str]:
        if depth == 0:
            terms = self.random.randint(1, 2) if self.counters else self.random.randint(2, 7)
            return [self.accumulation(gathers) for _ in range(terms)]
        number = len(self.loops)
        counter = f"j.{AXES[number]}" if self.chance(0.3) else f"k{number}"
        if counter[0] == "k":
            self.declarations.append(f"{self.scalar} {counter};")
        loop = self.loop(counter)
        self.loops.append(loop)
        walker, also = counter, []
        if self.chance(0.2):  # The subscripts follow a vector that is stepped beside the counter.
            vector = f"{self.scalar}4"
            start = f"{self.known(0).text}, p.y, p.x, {self.known(0).text}"
            self.declarations.append(f"{vector} at{number} = {vector}({start});")
            walker = f"at{number}.{self.random.choice('xw')}"
            also = [f"at{number} += {vector}(1, 0, 0, {self.random.choice([1, 1, 2, -1])})"]
        self.counters.append(walker)
        body = self.nest(depth - 1, gathers)
        if self.is_odd():
            jump = "continue" if loop.style == "for" and self.chance(0.6) else "break"
            body.insert(0, f"if (!({self.boundary()})) {jump};")
        self.counters.pop()
        after = [f"sum += {counter};"] if self.is_odd() else []
        return loop.lines(self.random, body, also) + after

    def position(self, output: str) -> str:
        vector = f"{self.scalar}4"
        if self.scalar == "float" and self.rank <= 2 and self.chance(0.25):
            start, stride = self.random.choice(
                [(0, 1), (0, 1), (0, 1), (-2, 1), (0.5, 1), (0, 0.3)]
            )
            type_ = ["float", "float2"][self.rank - 1]
            self.streams.append(Stream("it", "iterator", type_, self.shape, None, start, stride))
            return f"float4 p = float4(it, {', '.join((4 - self.rank) * ['0.0f'])});"
        return f"{vector} p = ({vector}){self.random.choice(['instance()', f'indexof({output})'])};"

    def body(self) -> list[str]:
        lines = [self.position("o"), f"{self.scalar}4 j;", f"{self.sum} sum = 0;"]
        one, half = [1] * self.random.choice([1, self.rank]), [n // 2 + 1 for n in self.shape]
        shape = self.random.choice([self.shape, self.shape, self.shape, one, one, half])
        own = self.stream("input", self.sum, shape).name if self.chance(0.6) else "2"
        lines.append(f"{self.sum} own = {own};")
        if self.is_odd():
            lines.append(f"if (!({self.boundary()})) {self.random.choice(['return', 'discard'])};")
        gathers = [self.gather() for _ in range(self.random.randint(1, 2))]
        depth = {
            "stencil": [0],
            "window": [1, min(self.rank, 2), self.rank],
            "product": [1],
            "pairs": [1, 2],
            "mixed": [0, 1, 1, 2],
        }[self.pattern]
        nest = self.nest(self.random.choice(depth), gathers)
        result = self.random.choice(["o = sum + own;", "o = sum + own;", "o += sum * own;"])
        return [*lines, *self.declarations, *nest, result]

    def is_affordable(self, constants: Values) -> bool:
        """Bounds that follow the position are small, so the longest loop is at a corner."""
        budget = min(MOST_ROUNDS // math.prod(self.shape), 2000)
        corners = [
            {**constants, **dict(zip(self.positions, corner, strict=True))}
            for corner in product(*({0.0, extent - 1.0} for extent in self.shape))
        ]
        for loop in self.loops:
            budget //= max(1, *(loop.rounds(corner, budget) for corner in corners))
        return budget > 0

    def unusual_launch(self, usual: Values) -> Values | None:
        """Changes some constants, in a way that still lets every loop end."""
        for _ in range(20):
            count = min(len(self.constants), self.random.choice([1, 1, 2, 3]))
            changed = {
                c.name: c.unusual(self.random) for c in self.random.sample(self.constants, count)
            }
            if self.is_affordable(usual | changed):
                return usual | changed
        return None


def attempt(maker: Maker, unusual_launches: int) -> Kernel | None:
    name, random = maker.name, maker.random
    body = maker.body()
    margins = [random.randint(0, 3) for _ in maker.shape] if maker.chance(0.2) else None
    streams = [*maker.streams, Stream("o", "output", maker.sum, maker.shape, margins)]
    maker.constants = [c for c in maker.constants if re.search(rf"\b{c.name}\b", " ".join(body))]
    usual: Values = {constant.name: constant.usual for constant in maker.constants}
    if not maker.is_affordable(usual):
        return None
    others = [maker.unusual_launch(usual) for _ in range(unusual_launches if usual else 0)]
    parameters = [f"{c.scalar} {c.name}" for c in maker.constants] + [
        s.parameter() for s in streams
    ]
    lines = [
        *maker.helpers,
        f"kernel void {name}({', '.join(parameters)}) {{",
        *indented(body),
        "}",
    ]
    is_summed = maker.sum in ("float", "int") and maker.chance(0.2)
    return Kernel(name, lines, maker.constants, streams, [usual, *filter(None, others)], is_summed)


def make_kernel(kind: type[Maker], seed: int, unusual_launches: int) -> Kernel:
    random = Random(seed)
    while not (kernel := attempt(kind(f"k{seed}", random), unusual_launches)):
        continue
    return kernel
