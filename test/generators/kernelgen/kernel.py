"""One random kernel with its helpers, its input, and the output that it must give."""

from dataclasses import dataclass
from random import Random

from . import nodes, values
from .expressions import random_number
from .nodes import Frame, Helper, Place, Reference, Statement, Variable
from .statements import Statements, evaluation, indented, sequence
from .values import Array, Numeric, Struct, Type, Value

INNER = Struct("Inner", (("tag", Numeric("uchar")), ("y", Numeric("float", 3))))
OUTER = Struct(
    "Outer",
    (("s", Numeric("short", 3)), ("inner", INNER), ("row", Array(Numeric("int", 2), 2))),
)
STRUCTS = [INNER, OUTER]
# Rows by columns. The longer one fills whole vectors on every back end, and leaves a tail.
SHAPES = [(1, 5), (1, 7), (1, 19), (2, 3)]


@dataclass
class Argument:
    """`given` and `expected` have a value for each element; a constant or a gather has one."""

    variable: Variable
    kind: str
    given: list[Value]
    expected: list[Value]

    def parameter(self) -> str:
        type_, name = self.variable.type, self.variable.name
        while isinstance(type_, Array):
            type_, name = type_.element, name + "[]"
        text = values.declarator(type_, name)
        return {"input": f"{text}<>", "output": f"out {text}<>"}.get(self.kind, text)


@dataclass
class Kernel:
    name: str
    lines: list[str]
    shape: tuple[int, int]
    arguments: list[Argument]


def random_value(random: Random, type_: Type) -> Value:
    if isinstance(type_, Numeric):
        return [random_number(random, type_.scalar) for _ in range(type_.width)]
    return [random_value(random, part) for part in values.parts(type_)]


def definition(result: str, name: str, parameters: list[str], body: Statement) -> list[str]:
    return [f"kernel {result} {name}({', '.join(parameters)}) {{", *indented(body), "}"]


def make_helper(name: str, outer: Statements) -> tuple[Helper, list[str]]:
    has_doubles = outer.has_doubles and outer.chance(0.6)
    maker = Statements(outer.random, has_doubles, STRUCTS)
    maker.helpers = [h for h in outer.helpers if has_doubles == outer.has_doubles]
    maker.result = maker.numeric()
    copied = [Variable(f"p{n}", maker.numeric()) for n in range(maker.random.randint(1, 2))]
    shared = [Variable(f"r{n}", maker.any_type()) for n in range(maker.random.randint(0, 2))]
    parameters = maker.random.sample(copied + shared, len(copied + shared))
    maker.scope = list(parameters)
    body = sequence([*maker.body(2), maker.returning()])
    texts = [
        ("out " if p in shared and not isinstance(p.type, Array) else "")
        + values.declarator(p.type, p.name)
        for p in parameters
    ]
    helper = Helper(name, maker.result, parameters, copied, body)
    return helper, definition(str(maker.result), name, texts, body)


def make_arguments(maker: Statements, count: int) -> list[Argument]:
    def argument(name: str, kind: str, type_: Type) -> Argument:
        elements = count if kind in ("input", "output") else 1
        given = [random_value(maker.random, type_) for _ in range(elements)]
        return Argument(Variable(name, type_, kind == "output"), kind, given, [])

    def element() -> Type:
        return maker.random.choice(STRUCTS) if maker.chance(0.1) else maker.numeric()

    table: Type = Array(maker.numeric(), 5)
    arguments = [argument(f"in{n}", "input", element()) for n in range(maker.random.randint(1, 3))]
    arguments.append(argument("c", "constant", maker.numeric()))
    arguments.append(argument("g", "gather", Array(table, 3) if maker.chance(0.5) else table))
    arguments += [argument(f"o{n}", "output", element()) for n in range(maker.random.randint(1, 2))]
    arguments.append(argument("digest", "output", Numeric("uint", 4)))
    return arguments


def leaves(place: Place) -> list[Place]:
    """Every scalar and vector in a variable."""
    if isinstance(place.type, Numeric):
        return [place]
    found = []
    for index, part in enumerate(values.parts(place.type)):

        def find(frame: Frame, index: int = index) -> Reference:
            return Reference.to(place.find(frame).owner[index])

        step = f".{place.type.fields[index][0]}" if isinstance(place.type, Struct) else f"[{index}]"
        found += leaves(Place(place.text + step, part, place.root, find))
    return found


def digest_of_locals(maker: Statements, digest: Variable) -> list[Statement]:
    """Folds the kernel's variables into an output, so that little of its work is dead."""
    target = nodes.whole(digest)
    places = [p for v in maker.scope if v.is_writable for p in leaves(nodes.whole(v))]
    statements = []
    for place in maker.random.sample(places, min(len(places), 5)):
        value = nodes.load(place)
        if value.type.is_real:
            value = nodes.binary("*", value, nodes.integer(64))
        if value.type.is_real or values.BITS[value.type.scalar] == 64:
            wide = nodes.cast(value, Numeric("long", value.type.width))
            value = nodes.binary("%", wide, nodes.integer(1000003))
        mixed = nodes.binary("*", nodes.load(target), nodes.integer(31))
        mixed = nodes.binary("+", mixed, nodes.cast(value, Numeric("uint", 4)))
        statements.append(evaluation(nodes.assign(target, "", mixed)))
    return statements


def attempt(name: str, random: Random, contracts: bool) -> Kernel:
    maker = Statements(random, random.random() < 0.35, STRUCTS)
    lines: list[str] = []
    for number in range(random.choice([0, 0, 0, 1, 1, 2])):
        helper, text = make_helper(f"{name}_helper{number}", maker)
        maker.helpers.append(helper)
        lines += text

    rows, columns = random.choice(SHAPES)
    arguments = make_arguments(maker, rows * columns)
    maker.gathers = [a.variable for a in arguments if a.kind == "gather"]
    maker.scope = [a.variable for a in arguments[:-1] if a.kind != "gather"]
    statements = maker.body(3)
    for output in [a.variable for a in arguments[:-1] if a.kind == "output"]:
        statements.append(evaluation(maker.assignment_to(maker.place_in(output, 1), 3)))
    body = sequence(statements + digest_of_locals(maker, arguments[-1].variable))
    lines += definition("void", name, [a.parameter() for a in arguments], body)

    for element in range(rows * columns):
        frame = Frame([element % columns, element // columns, 0, 0], contracts)
        for argument in arguments:
            value = Reference.to(argument.given[element % len(argument.given)]).read()
            frame.variables[argument.variable] = Reference.to(value)
            argument.expected.append(value)
        nodes.run_body(body, frame)
    return Kernel(name, lines, (rows, columns), arguments)


def make_kernel(seed: int, contracts: bool) -> Kernel:
    random = Random(seed)
    while True:
        try:
            return attempt(f"k{seed}", random, contracts)
        except values.Unspecified:
            continue
