"""A kernel's constants, with values that pass a launch's guards and values that fail them."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from kernelgen.values import Numeric, convert

EXACT = 2**24
"""Above this, floats skip whole numbers."""
LARGE_INTS = [EXACT - 3, EXACT + 1, -EXACT - 1, 2**30, 2**31 - 3, -(2**31) + 2]
LARGE_FLOATS = [EXACT - 3, EXACT, EXACT + 2, EXACT + 10, -EXACT + 1, -EXACT - 4, 2**31, -3e9, 1e30]


def rounded(value: float, scalar: str) -> float:
    """What a variable of that type holds after it is assigned the value."""
    return float(convert([value if scalar == "float" else int(value)], Numeric(scalar))[0])


@dataclass(frozen=True)
class Constant:
    name: str
    scalar: str
    usual: int
    may_be_large: bool = True

    def unusual(self, random: Random) -> float:
        """Negative, zero, fractional, large, infinite or NaN; or merely another whole number."""
        kinds: list[list[float]] = [[-self.usual, -1, -3], [0, self.usual + 1, self.usual - 1]]
        if self.scalar == "float":
            kinds += 2 * [[self.usual + part for part in (0.5, -0.25, -0.001, -0.002, 1 / 3)]]
            kinds.append([math.nan, math.nan, math.inf, -math.inf, -0.0])
        if self.may_be_large:
            kinds += 2 * [[*(LARGE_FLOATS if self.scalar == "float" else LARGE_INTS)]]
        return rounded(random.choice(random.choice(kinds)), self.scalar)

    def literal(self, value: float) -> str:
        if self.scalar == "int":
            return str(int(value))
        if math.isfinite(value):
            return f"{float(value)!r}f"
        return "NAN" if math.isnan(value) else f"{'-' if value < 0 else ''}INFINITY"


Values = dict[str, float]
"""By name: the constants, and the position along each axis."""


@dataclass(frozen=True)
class Term:
    """A scalar expression whose value is known once the constants and the position are."""

    text: str
    scalar: str
    value: Callable[[Values], float]

    @staticmethod
    def named(name: str, scalar: str) -> "Term":
        return Term(name, scalar, lambda values: values[name])

    @staticmethod
    def literal(number: float, scalar: str) -> "Term":
        text = f"{float(number)}f" if scalar == "float" else str(int(number))
        return Term(text, scalar, lambda _: number)

    def __neg__(self) -> "Term":
        return Term(f"-({self.text})", self.scalar, lambda v: rounded(-self.value(v), self.scalar))

    def halved(self) -> "Term":
        """Rounded towards zero, as an int's half is."""
        text = f"{'trunc' if self.scalar == 'float' else ''}({self.text} / 2)"
        return Term(text, self.scalar, lambda v: math.modf(self.value(v) / 2)[1])

    def plus(self, other: "Term", sign: int = 1) -> "Term":
        return Term(
            f"({self.text} {'+' if sign > 0 else '-'} {other.text})",
            self.scalar,
            lambda v: rounded(self.value(v) + sign * other.value(v), self.scalar),
        )
