"""Random expressions over the variables in scope."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

from . import nodes, values
from .nodes import Expr, Frame, Helper, Place, Reference, Variable
from .values import Array, Numeric, Struct, Type, Value

SUFFIXES = {"int": "", "uint": "u", "long": "L", "ulong": "UL"}
REALS = [0.0, 0.5, 1.0, 2.0, 0.25, 1.5, 3.0, 2.5, 7.0, 100.0, 0.1, 255.75, 3e9, 1e-3, 16777216.0]


def random_number(random: Random, scalar: str) -> values.Number:
    """Mostly small, and otherwise at an edge of the type."""
    if scalar in ("float", "double"):
        edges = [math.inf, math.nan, 1e-40, 3e38, 2.0**31, 2.0**63, 2.9999998]
        number = random.choice(edges if random.random() < 0.06 else REALS)
        return values.rounded(number * random.choice([1, 1, -1]), scalar)
    low, high = values.limits(scalar)
    edge = random.choice([low, high, -1, random.randint(low, high), random.randint(0, 300)])
    return values.convert_number(edge if random.random() < 0.35 else random.randint(-4, 9), scalar)


@dataclass
class Expressions:
    random: Random
    has_doubles: bool
    structs: list[Struct]
    helpers: list[Helper] = field(default_factory=list)
    gathers: list[Variable] = field(default_factory=list)
    scope: list[Variable] = field(default_factory=list)
    in_subscript: bool = False

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    @property
    def real(self) -> str:
        return "double" if self.has_doubles else "float"

    def numeric(self, width: int = 0) -> Numeric:
        scalars = [*values.SCALARS[1:-1], "int", "int", "float", "float", self.real, self.real]
        return Numeric(self.random.choice(scalars), width or self.random.choice([1, 1, 1, 2, 3, 4]))

    def any_type(self) -> Type:
        if self.chance(0.15):
            return self.random.choice(self.structs)
        if self.chance(0.25):
            element = self.any_type() if self.chance(0.3) else self.numeric()
            return Array(element, self.random.randint(1, 4))
        return Numeric("bool") if self.chance(0.06) else self.numeric()

    # Places.

    def subscript(self, extent: int, depth: int) -> Expr:
        if depth <= 0 or self.chance(0.4):
            return nodes.integer(self.random.randrange(extent))
        value = replace(self, in_subscript=True).scalar(depth - 1)
        return nodes.binary("%", nodes.cast(value, Numeric("uint")), nodes.integer(extent))

    def part(self, base: Place, depth: int) -> Place:
        """An element or a field."""
        if isinstance(base.type, Struct):
            index = nodes.integer(self.random.randrange(len(base.type.fields)))
            name, type_ = base.type.fields[int(index.text)]
            return nodes.member(base, f"{base.text}.{name}", type_, index)
        assert isinstance(base.type, Array)
        return nodes.element(base, self.subscript(base.type.extent, depth))

    def letters(self, slots: list[int]) -> str:
        alphabet = "rgba" if self.chance(0.15) else "xyzw"
        return "".join(alphabet[slot] for slot in slots)

    def components(self, base: Place, type_: Numeric, depth: int) -> Place:
        """A write mask, or one component by subscript."""
        if self.chance(0.3):
            chosen = self.subscript(type_.width, depth)
            text, count = f"{base.text}[{chosen.text}]", 1
        else:
            count = self.random.randint(1, type_.width)
            slots = self.random.sample(range(type_.width), count)
            chosen = nodes.constant("", Numeric("int", count), slots)
            text = f"{base.text}.{self.letters(slots)}"

        def find(frame: Frame) -> Reference:
            vector = base.find(frame)
            return Reference(vector.owner, [vector.slots[slot] for slot in chosen.run(frame)])

        return Place(text, Numeric(type_.scalar, count), base.root, find)

    def place_in(self, variable: Variable, depth: int, wanted: Type | None = None) -> Place:
        place = nodes.whole(variable)
        while not isinstance(place.type, Numeric) and place.type != wanted:
            place = self.part(place, depth)
        while isinstance(place.type, Numeric) and place.type.width > 1:
            if place.type == wanted or not self.chance(0.9 if wanted else 0.35):
                break
            place = self.components(place, place.type, depth)
        return place

    def writable(self) -> list[Variable]:
        """A subscript writes only scalars, which cannot be the thing that it subscripts."""
        return [
            variable
            for variable in self.scope
            if variable.is_writable and not (self.in_subscript and variable.type != Numeric("int"))
        ]

    def place_of(self, wanted: Type, among: list[Variable], depth: int) -> Place | None:
        for variable in self.random.sample(among * 3, len(among) * 3):
            if (place := self.place_in(variable, depth, wanted)).type == wanted:
                return place
        return None

    # Values.

    def expression(self, depth: int) -> Expr:
        if depth <= 0:
            return self.literal() if self.chance(0.25) else self.read(0)
        makers = [self.binary] * 7 + [self.builtin, self.call] * 2
        makers += [self.read, self.unary, self.select, self.conversion, self.construct]
        makers += [self.swizzle, self.assignment, self.increment, self.gather, self.rarity]
        return self.random.choice(makers)(depth - self.random.choice([1, 1, 2]))

    def scalar(self, depth: int) -> Expr:
        value = self.expression(depth)
        return value if value.type.width == 1 else self.swizzled(value, 1)

    def integral(self, depth: int) -> Expr:
        value = self.expression(depth)
        scalar = self.random.choice(values.SCALARS[1:-2])
        return nodes.cast(value, Numeric(scalar, value.type.width)) if value.type.is_real else value

    def literal(self) -> Expr:
        scalar = self.random.choice(["int", "int", "int", "float", self.real, *SUFFIXES])
        if scalar in SUFFIXES:
            number = min(abs(random_number(self.random, scalar)), values.limits(scalar)[1])
            text = (hex(number) if self.chance(0.2) else str(number)) + SUFFIXES[scalar]
        else:
            number = self.random.choice(REALS)
            text = repr(number) + ("" if scalar == self.real and self.chance(0.7) else "f")
            scalar = "float" if text.endswith("f") else scalar
        return nodes.constant(text, Numeric(scalar), [values.convert_number(number, scalar)])

    def read(self, depth: int) -> Expr:
        return nodes.load(self.place_in(self.random.choice(self.scope), depth))

    def binary(self, depth: int) -> Expr:
        op = self.random.choice([*"+++--**//%&|^", "<<", ">>", "&&", "||", *values.COMPARISONS])
        operand = self.integral if op in ("&", "|", "^", "<<", ">>") else self.expression
        return nodes.binary(op, operand(depth), operand(depth))

    def per_component(self, text: str, rule: Callable[..., Any], type_: Numeric, *of: Expr) -> Expr:
        def run(frame: Frame) -> Value:
            columns = zip(*[operand.to(type_, frame) for operand in of], strict=True)
            return [values.convert_number(rule(*column), type_.scalar) for column in columns]

        return Expr(text, type_, run)

    def unary(self, depth: int) -> Expr:
        rules: dict[str, Callable[[Any], Any]] = {
            "-": lambda x: -x,
            "~": lambda x: ~x,
            "!": lambda x: int(x == 0),
        }
        op = self.random.choice(list(rules))
        value = self.integral(depth) if op == "~" else self.expression(depth)
        return self.per_component(
            f"({op}{value.text})", rules[op], values.common(value.type), value
        )

    def builtin(self, depth: int) -> Expr:
        table = values.NUMBER_BUILTINS if self.chance(0.5) else values.REAL_BUILTINS
        name = self.random.choice(list(table))
        arity, rule = table[name]
        operands = [self.expression(depth) for _ in range(arity)]
        type_ = values.common(*(operand.type for operand in operands))
        if table is values.REAL_BUILTINS and not type_.is_real:
            type_ = Numeric(self.real, type_.width)
        return self.per_component(f"{name}({listed(operands)})", rule, type_, *operands)

    def select(self, depth: int) -> Expr:
        test, then, otherwise = (self.expression(depth) for _ in range(3))
        type_ = values.common(then.type, otherwise.type)
        if test.type.width > 1:
            type_ = Numeric(type_.scalar, values.common(type_, test.type).width)

        def run(frame: Frame) -> Value:
            if test.type.width == 1:
                return (then if test.holds(frame) else otherwise).to(type_, frame)
            arms = zip(
                test.run(frame), then.to(type_, frame), otherwise.to(type_, frame), strict=False
            )
            return [a if chosen != 0 else b for chosen, a, b in arms]

        return Expr(f"({test.text} ? {then.text} : {otherwise.text})", type_, run)

    def conversion(self, depth: int) -> Expr:
        return nodes.cast(self.expression(depth), self.numeric())

    def construct(self, depth: int) -> Expr:
        type_ = self.numeric(self.random.randint(2, 4))
        pieces: list[Expr] = []
        while missing := type_.width - sum(piece.type.width for piece in pieces):
            value = self.expression(depth - 1)
            pieces.append(self.swizzled(value, missing) if value.type.width > missing else value)

        def run(frame: Frame) -> Value:
            return values.convert(
                [number for piece in pieces for number in piece.run(frame)], type_
            )

        return Expr(f"{type_}({listed(pieces)})", type_, run)

    def swizzled(self, value: Expr, count: int) -> Expr:
        slots = [self.random.randrange(value.type.width) for _ in range(count)]

        def run(frame: Frame) -> Value:
            vector = value.run(frame)
            return [vector[slot] for slot in slots]

        scalar = "int" if value.type.scalar == "bool" else value.type.scalar
        return Expr(f"({value.text}).{self.letters(slots)}", Numeric(scalar, count), run)

    def swizzle(self, depth: int) -> Expr:
        return self.swizzled(self.expression(depth), self.random.randint(1, 4))

    def assignment(self, depth: int) -> Expr:
        if not self.writable():
            return self.read(depth)
        return self.assignment_to(self.place_in(self.random.choice(self.writable()), depth), depth)

    def assignment_to(self, place: Place, depth: int) -> Expr:
        if not nodes.load(place).type.is_real and self.chance(0.25):
            op = self.random.choice(["&", "|", "^", "<<", ">>"])
            return nodes.assign(place, op, self.integral(depth))
        op = self.random.choice(["", "", "", "", *"++-*/%"])
        return nodes.assign(place, op, self.expression(depth))

    def increment(self, depth: int) -> Expr:
        if not self.writable():
            return self.read(depth)
        place = self.place_in(self.random.choice(self.writable()), depth)
        op, is_postfix = self.random.choice("+-"), self.chance(0.6)
        text = f"({place.text}{op * 2})" if is_postfix else f"({op * 2}{place.text})"
        return nodes.assign(place, op, nodes.integer(1), text, is_postfix)

    def gather(self, depth: int) -> Expr:
        if not self.gathers:
            return self.read(depth)
        stream = self.random.choice(self.gathers)
        extents, element = [], stream.type
        while isinstance(element, Array):
            extents.append(element.extent)
            element = element.element
        assert isinstance(element, Numeric)
        by_vector = len(extents) == 2 and self.chance(0.4)
        subscripts = [self.construct(depth)] if by_vector else [self.scalar(depth) for _ in extents]

        def run(frame: Frame) -> Value:
            given = [(number, at.type.scalar) for at in subscripts for number in at.run(frame)]
            found = frame.variables[stream].owner
            for (number, scalar), extent in zip(
                given[1::-1] if by_vector else given, extents, strict=True
            ):
                found = found[values.gather_index(number, scalar, extent)]
            return list(found)

        return Expr(stream.name + "".join(f"[{at.text}]" for at in subscripts), element, run)

    def call(self, depth: int) -> Expr:
        if not self.helpers:
            return self.binary(depth)
        helper = self.random.choice(self.helpers)
        arguments: list[Expr | Place] = []
        free = self.writable()  # No variable is passed by reference twice.
        for parameter in helper.parameters:
            if parameter in helper.copied:
                arguments.append(self.expression(depth))
            elif place := self.place_of(parameter.type, free, depth):
                arguments.append(place)
                free.remove(place.root)
            else:
                return self.binary(depth)

        def run(frame: Frame) -> Value:
            inner = Frame(frame.position, frame.contracts)
            for parameter, argument in zip(helper.parameters, arguments, strict=True):
                if isinstance(argument, Place):
                    inner.variables[parameter] = argument.find(frame)
                else:
                    type_ = nodes.load(nodes.whole(parameter)).type
                    inner.variables[parameter] = Reference.to(argument.to(type_, frame))
            return nodes.run_body(helper.body, inner)

        return Expr(f"{helper.name}({', '.join(a.text for a in arguments)})", helper.result, run)

    def rarity(self, depth: int) -> Expr:
        kind = self.random.choice(["instance", "comma", "any", "all"])
        if kind == "instance":
            return Expr("instance()", Numeric("int", 4), lambda frame: list(frame.position))
        value = self.expression(depth)
        if kind == "comma":
            first = self.assignment(depth)
            text = f"({first.text}, {value.text})"
            return Expr(text, value.type, lambda frame: (first.run(frame), value.run(frame))[1])
        type_, test = Numeric(values.common(value.type).scalar), any if kind == "any" else all

        def run(frame: Frame) -> Value:
            return values.convert([int(test(number != 0 for number in value.run(frame)))], type_)

        return Expr(f"{kind}({value.text})", type_, run)


def listed(operands: list[Expr]) -> str:
    return ", ".join(operand.text for operand in operands)
