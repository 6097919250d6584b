"""Brook's types and arithmetic, as docs/language.md states them."""

import ctypes
import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

Number = Any  # An int or a float, as its type says.

# In order of rank, with their widths in bits.
BITS = {"bool": 8, "char": 8, "uchar": 8, "short": 16, "ushort": 16, "int": 32, "uint": 32}
BITS |= {"long": 64, "ulong": 64, "float": 32, "double": 64}
SCALARS = list(BITS)
COMPARISONS: dict[str, Callable[[Number, Number], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
EXACT: dict[str, Callable[[Number, Number], Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
}


class Unspecified(Exception):
    """The language allows more than one result, so this kernel is no test."""


@dataclass(frozen=True)
class Numeric:
    """A scalar or a vector. Its values are lists of numbers."""

    scalar: str
    width: int = 1

    def __str__(self) -> str:
        return self.scalar + (str(self.width) if self.width > 1 else "")

    @property
    def is_real(self) -> bool:
        return self.scalar in ("float", "double")


@dataclass(frozen=True)
class Array:
    element: "Type"
    extent: int


@dataclass(frozen=True)
class Struct:
    name: str
    fields: tuple[tuple[str, "Type"], ...]


Type = Numeric | Array | Struct
Value = list[Any]  # Numbers, or the values of elements or fields.


def declarator(type_: Type, name: str) -> str:
    if isinstance(type_, Array):
        return declarator(type_.element, f"{name}[{type_.extent}]")
    return f"{type_.name if isinstance(type_, Struct) else type_} {name}"


def parts(type_: Array | Struct) -> list[Type]:
    if isinstance(type_, Array):
        return [type_.element] * type_.extent
    return [field for _, field in type_.fields]


def zero(type_: Type) -> Value:
    if isinstance(type_, Numeric):
        return [0.0 if type_.is_real else 0] * type_.width
    return [zero(part) for part in parts(type_)]


@cache
def common(*types: Numeric) -> Numeric:
    """The type in which operands are computed: at least int, and the narrowest vector."""
    scalar = max(["int", *(type_.scalar for type_ in types)], key=SCALARS.index)
    return Numeric(scalar, min((type_.width for type_ in types if type_.width > 1), default=1))


@cache
def limits(scalar: str) -> tuple[int, int]:
    size = 1 << BITS[scalar]
    return (0, size - 1) if scalar.startswith("u") else (-size // 2, size // 2 - 1)


def rounded(number: Number, scalar: str) -> float:
    if scalar == "double":
        return float(number)
    if isinstance(number, int) and abs(number) > 1 << 53:
        # Rounding to odd first keeps the rounding to a double from deciding a tie.
        number = (number & ~4095) | (2048 if number & 4095 else 0)
    return ctypes.c_float(number).value


def convert_number(number: Number, scalar: str) -> Number:
    if scalar == "bool":
        return int(number != 0)
    if scalar in ("float", "double"):
        return rounded(number, scalar)
    low, high = limits(scalar)
    if isinstance(number, float):
        return 0 if math.isnan(number) else int(max(low, min(high, number)))
    return (number - low) % (high - low + 1) + low


def convert(value: Value, target: Numeric) -> Value:
    widened = value * target.width if len(value) == 1 else value + [0] * target.width
    return [convert_number(number, target.scalar) for number in widened[: target.width]]


def real_quotient(a: float, b: float) -> float:
    return a / b if b != 0 else a * math.copysign(math.inf, b)


def real_remainder(a: float, b: float) -> float:
    return math.nan if b == 0 or math.isinf(a) else math.fmod(a, b)


def integer_quotient(a: int, b: int) -> int:
    return 0 if b == 0 else a // b if (a < 0) == (b < 0) else -(-a // b)


def operate(op: str, a: Number, b: Number, scalar: str) -> Number:
    """One component of `a op b`, where both have the type `scalar`."""
    result: Number
    if op in COMPARISONS:
        result = int(COMPARISONS[op](a, b))
    elif op in ("&&", "||"):
        result = int((a != 0 and b != 0) if op == "&&" else (a != 0 or b != 0))
    elif op in EXACT:
        result = EXACT[op](a, b)
    elif op in ("<<", ">>"):
        result = a << b % BITS[scalar] if op == "<<" else a >> b % BITS[scalar]
    elif isinstance(a, float):
        result = real_quotient(a, b) if op == "/" else real_remainder(a, b)
    elif op == "/":
        result = integer_quotient(a, b)
    else:
        result = a - integer_quotient(a, b) * b if b else 0
    return convert_number(result, scalar)


def require_exact_product(a: float, b: float, scalar: str) -> None:
    """A product that needs no rounding gives the same sum whether or not it is fused."""
    if math.isfinite(a) and math.isfinite(b):
        product = rounded(a * b, scalar)
        if not math.isfinite(product) or Fraction(a) * Fraction(b) != product:
            raise Unspecified


def gather_index(subscript: Number, scalar: str, extent: int) -> int:
    if isinstance(subscript, float):
        subscript = convert_number(floor(rounded(subscript + 1 / 512, scalar)), "long")
    return int(max(0, min(extent - 1, subscript)))


def floor(x: float) -> float:
    return math.copysign(math.floor(x), x) if math.isfinite(x) else x


def extreme(choose: Callable[[Number, Number], Number], a: Number, b: Number) -> Number:
    if a == b and math.copysign(1, a) != math.copysign(1, b):
        raise Unspecified
    return b if math.isnan(a) else a if math.isnan(b) else choose(a, b)


def round_half_up(x: float) -> float:
    result = floor(x) + 1 if x - floor(x) >= 0.5 else floor(x)
    if result == 0 and x < 0:
        raise Unspecified  # The sign of this zero is not stated.
    return result


# The built-ins that are exact. Each works on one component, and its result is then rounded.
NUMBER_BUILTINS: dict[str, tuple[int, Callable[..., Number]]] = {
    "abs": (1, abs),
    "sign": (1, lambda x: 1 if x > 0 else -1 if x < 0 else x),
    "min": (2, lambda a, b: extreme(min, a, b)),
    "max": (2, lambda a, b: extreme(max, a, b)),
    "clamp": (3, lambda x, low, high: high if x > high else low if x < low else x),
}
REAL_BUILTINS: dict[str, tuple[int, Callable[..., Number]]] = {
    "floor": (1, floor),
    "ceil": (1, lambda x: -floor(-x)),
    "trunc": (1, lambda x: math.copysign(floor(abs(x)), x)),
    "round": (1, round_half_up),
    "frac": (1, lambda x: x - floor(x)),
    "sqrt": (1, lambda x: math.nan if x < 0 else math.sqrt(x)),
    "fmod": (2, real_remainder),
    "step": (2, lambda edge, x: int(x >= edge)),
    "saturate": (1, lambda x: 1 if x > 1 else 0 if x < 0 else x),
    "isnan": (1, lambda x: int(math.isnan(x))),
    "isinf": (1, lambda x: int(math.isinf(x))),
}
