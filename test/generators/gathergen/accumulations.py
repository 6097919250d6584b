"""Kernels with long loops, for the schedules in which a group's threads work together.

Their sizes lie around the edges of blocks and chunks. Their rounds have temporaries, several sums,
branches and counters. Some of those tie a round to the one before it, and some only seem to.
"""

from dataclasses import dataclass
from typing import ClassVar

from .constants import Term
from .kernel import Maker, Stream
from .loops import indented

LENGTHS = [2, 34, 35, 47, 63, 64, 65, 96, 127, 129, 257]


@dataclass
class AccumulationMaker(Maker):
    extents: ClassVar = {
        1: [1, 2, 5, 31, 32, 33, 64, 100, 129, 257, 600],
        2: [1, 4, 9, 16, 31, 32, 33, 64, 65, 68, 128, 132],
        3: [1, 2, 8, 17, 33],
    }

    def __post_init__(self) -> None:
        super().__post_init__()
        self.pattern = self.random.choice([*2 * ["product", "pairs"], "window", self.pattern])
        self.length = self.random.choice(LENGTHS)
        self.oddness = self.random.choice([0, 0, 0.05])
        self.has_bins = self.chance(0.2)
        self.has_quota = self.chance(0.3)

    def bounds(self) -> tuple[Term, Term]:
        if self.is_odd():
            return super().bounds()
        return self.number(0), self.known(self.length if self.chance(0.8) else 3)

    def first(self, value: str) -> str:
        return f"({value}).x" if self.sum[-1].isdigit() else f"({value})"

    def condition(self) -> str:
        """On the round's own values, on the sums so far, or on the position."""
        tested = self.random.choice(["t", "t", "u", "sum", "own"])
        return self.boundary() if self.chance(0.2) else f"{self.first(tested)} > 0"

    def value(self, gathers: list[Stream]) -> str:
        gathered = self.read(self.random.choice(gathers), self.random.randrange(2))
        values = [gathered, gathered, f"t * {gathered}", f"{gathered} - own", "t + u", "t * t"]
        if self.sum != "int":
            values += ["t / (1 + u * u)", "sqrt(abs(t))", "t * time", f"{gathered} * 0.5f + walk.x"]
        return self.random.choice(values)

    def statement(self, gathers: list[Stream], depth: int = 0) -> list[str]:
        value = self.value(gathers)
        match self.random.randrange(14 if depth < 2 else 10):
            case 0 | 1:
                return [f"{self.random.choice('tu')} = {value};"]
            case 2:
                return [f"{'u.y' if self.sum[-1].isdigit() else 'u'} = {self.first(value)};"]
            case 3:
                return [f"other = max(other, {value});"]
            case 4:
                return [self.random.choice(["u = sum - t;", "u += t;", "hits += 1;"])]
            case 5:
                helper = f"{self.name}_add{len(self.helpers)}"
                self.helpers.append(
                    f"kernel void {helper}({self.sum} a, out {self.sum} to) "
                    f"{{ if ({self.first('a')} < 0) return; to += a; }}"
                )
                return [f"{helper}({value}, other);"]
            case 6 if self.has_bins:
                return [f"bins[abs((int){self.first('t')}) % 3] += {value};"]
            case 10 | 11:
                arms = [
                    self.statement(gathers, depth + 1) for _ in range(self.random.randint(1, 2))
                ]
                otherwise = ["} else {", *indented(arms[1])] if len(arms) == 2 else []
                return [f"if ({self.condition()}) {{", *indented(arms[0]), *otherwise, "}"]
            case 12:
                return [f"for (int i = 1; i < 3; i++) sum += ({value}) * i;"]
            case 13 if self.loops[-1].style == "for":
                skip = f"if ({self.condition()}) continue;"
                cases = f"case 0: {skip} case 1: u += t; break; case 2: continue;"
                return [self.random.choice([skip, f"switch (quota % 4) {{ {cases} }}"])]
        return [f"sum += {value};"]

    def accumulation(self, gathers: list[Stream]) -> str:
        if not self.counters or self.chance(0.3):
            return super().accumulation(gathers)
        lines = [f"t = {self.read(gathers[0], 0)};"]
        if self.chance(0.7):
            lines.append(f"u = {self.read(gathers[-1], 1)};")
        for _ in range(self.random.randint(1, 4)):
            lines += self.statement(gathers)
        steps = ["time += 0.1f;", "if (++walk.x >= 7) { walk.x = 0; walk.y++; }"]
        lines += ["sum += t * u;", *self.random.sample(steps, self.chance(0.5))]
        if self.has_quota:  # Each element leaves after its own number of rounds.
            lines.insert(self.random.randint(0, len(lines)), "if (--quota < 0) break;")
        return " ".join(lines)

    def body(self) -> list[str]:
        self.declarations += [
            f"{self.sum} t, u, other, hits, bins{'[3]' if self.has_bins else ''};",
            "float time = 0.25f;",
            "float2 walk;",
            "int quota = instance().x % 7 * 11;",
        ]
        *lines, result = super().body()
        seen = ["other", "other", "hits", "t", "u", "time", "walk.y", *self.has_bins * ["bins[1]"]]
        after = [f"sum += {name};" for name in self.random.sample(seen, self.random.randint(0, 4))]
        if self.chance(0.15):
            start = lines.index(self.declarations[-1]) + 1
            guard = self.random.choice([self.boundary(), f"{self.first('own')} > 0"])
            lines[start:] = [f"if ({guard}) {{", *indented(lines[start:]), "}"]
        return [*lines, *after, result]
