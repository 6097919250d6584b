"""Pieces of a kernel. Each has its Brook text and a closure that runs it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from . import values
from .values import Array, Numeric, Type, Value


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    type: Type
    is_writable: bool = True


@dataclass
class Reference:
    """Some slots of a value: the components under a swizzle, or all of them."""

    owner: Value
    slots: list[int]

    @staticmethod
    def to(value: Value) -> "Reference":
        return Reference(value, list(range(len(value))))

    def read(self) -> Value:
        parts = [self.owner[slot] for slot in self.slots]
        return [Reference.to(part).read() for part in parts] if type(parts[0]) is list else parts

    def write(self, value: Value) -> None:
        for slot, part in zip(self.slots, value, strict=True):
            if isinstance(part, list):
                Reference.to(self.owner[slot]).write(part)
            else:
                self.owner[slot] = part


@dataclass
class Frame:
    position: list[int]
    contracts: bool
    variables: dict[Variable, Reference] = field(default_factory=dict)


@dataclass(frozen=True)
class Expr:
    text: str
    type: Numeric
    run: Callable[[Frame], Value]

    def to(self, target: Numeric, frame: Frame) -> Value:
        value = self.run(frame)
        return value if self.type == target else values.convert(value, target)

    def holds(self, frame: Frame) -> bool:
        return bool(self.run(frame)[0] != 0)


@dataclass(frozen=True)
class Place:
    text: str
    type: Type
    root: Variable
    find: Callable[[Frame], Reference]


@dataclass(frozen=True)
class Statement:
    lines: list[str]
    run: Callable[[Frame], Any]


@dataclass(frozen=True)
class Helper:
    """Its writable parameters that are not `copied` are passed by reference."""

    name: str
    result: Numeric
    parameters: list[Variable]
    copied: list[Variable]
    body: Statement


class Break(Exception):
    pass


class Continue(Exception):
    pass


@dataclass
class Return(Exception):
    value: Value


def run_body(body: Statement, frame: Frame) -> Value:
    try:
        body.run(frame)
    except Return as returned:
        return returned.value
    return []


def binary(op: str, left: Expr, right: Expr) -> Expr:
    count = Numeric("int", right.type.width) if op in ("<<", ">>") else right.type
    type_ = values.common(left.type, count)

    def run(frame: Frame) -> Value:
        first = left.to(type_, frame)
        if op in ("&&", "||") and type_.width == 1 and (first[0] != 0) == (op == "||"):
            return values.convert([int(op == "||")], type_)
        pairs = list(zip(first, right.to(type_, frame), strict=True))
        if op == "*" and type_.is_real and frame.contracts:
            for a, b in pairs:
                values.require_exact_product(a, b, type_.scalar)
        return [values.operate(op, a, b, type_.scalar) for a, b in pairs]

    return Expr(f"({left.text} {op} {right.text})", type_, run)


def constant(text: str, type_: Numeric, value: Value) -> Expr:
    return Expr(text, type_, lambda _: list(value))


def integer(number: int) -> Expr:
    return constant(str(number), Numeric("int"), [number])


def cast(operand: Expr, type_: Numeric) -> Expr:
    return Expr(f"(({type_}){operand.text})", type_, lambda frame: operand.to(type_, frame))


def load(place: Place) -> Expr:
    assert isinstance(place.type, Numeric)
    return Expr(place.text, place.type, lambda frame: place.find(frame).read())


def whole(variable: Variable) -> Place:
    return Place(variable.name, variable.type, variable, lambda frame: frame.variables[variable])


def member(base: Place, text: str, type_: Type, index: Expr) -> Place:
    """An element or a field, by its number."""

    def find(frame: Frame) -> Reference:
        return Reference.to(base.find(frame).owner[index.run(frame)[0]])

    return Place(text, type_, base.root, find)


def element(array: Place, index: Expr) -> Place:
    assert isinstance(array.type, Array)
    return member(array, f"{array.text}[{index.text}]", array.type.element, index)


def assign(place: Place, op: str, value: Expr, text: str = "", yields_old: bool = False) -> Expr:
    """`place op= value`. The place is found and read before the value is computed."""
    type_ = load(place).type

    def run(frame: Frame) -> Value:
        target = place.find(frame)
        old = target.read()
        new = (binary(op, constant("", type_, old), value) if op else value).to(type_, frame)
        target.write(new)
        return old if yields_old else new

    return Expr(text or f"({place.text} {op}= {value.text})", type_, run)
