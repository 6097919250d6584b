"""Random statements and function bodies. Every loop has a counter that nothing else writes."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from . import nodes, values
from .expressions import Expressions
from .nodes import Break, Continue, Expr, Frame, Reference, Return, Statement, Variable
from .values import Array, Numeric, Type, Value

# Some are words of OpenCL, CUDA or C++, which brookc must keep apart from its own.
NAMES = ["a", "b", "t", "v", "acc", "half", "local", "constant", "threadIdx", "select", "image"]
DEPTH = 3


def indented(statement: Statement) -> list[str]:
    return ["    " + line for line in statement.lines]


def sequence(statements: list[Statement]) -> Statement:
    def run(frame: Frame) -> None:
        for statement in statements:
            statement.run(frame)

    return Statement([line for statement in statements for line in statement.lines], run)


def evaluation(value: Expr) -> Statement:
    return Statement([value.text + ";"], value.run)


def declaration(variable: Variable, text: str, initial: Callable[[Frame], Value]) -> Statement:
    def run(frame: Frame) -> None:
        frame.variables[variable] = Reference.to(initial(frame))

    return Statement([f"{values.declarator(variable.type, variable.name)}{text};"], run)


@dataclass
class Statements(Expressions):
    result: Numeric | None = None
    jumps: tuple[str, ...] = ()
    taken: tuple[str, ...] = ()  # The names that this block may not declare.

    def fresh_name(self) -> str:
        """May hide a variable of an outer block."""
        free = [name for name in NAMES if name not in self.taken]
        name = self.random.choice(free or [f"x{len(self.taken)}"])
        self.taken += (name,)
        self.scope = [variable for variable in self.scope if variable.name != name]
        return name

    def initializer(self, type_: Type, depth: int) -> tuple[str, Callable[[Frame], Value]]:
        if isinstance(type_, Numeric):
            value = self.expression(depth)
            if depth < DEPTH:  # In a list, a scalar would fill one component only.
                value = nodes.cast(value, type_)
            return value.text, lambda frame: value.to(type_, frame)
        parts = values.parts(type_)
        items = [self.initializer(part, 1) for part in parts[: self.random.randint(1, len(parts))]]

        def run(frame: Frame) -> Value:
            return [item(frame) for _, item in items] + values.zero(type_)[len(items) :]

        return "{" + ", ".join(text for text, _ in items) + "}", run

    def declare(self, type_: Type) -> Statement:
        variable = Variable(self.fresh_name(), type_)
        if self.chance(0.2):
            statement = declaration(variable, "", lambda _: values.zero(type_))
        else:
            text, initial = self.initializer(type_, DEPTH)
            statement = declaration(variable, f" = {text}", initial)
        self.scope.append(variable)
        return statement

    def block(self, nesting: int, *jumps: str) -> Statement:
        inner = replace(self, scope=list(self.scope), jumps=self.jumps + jumps, taken=self.kept())
        return sequence([inner.statement(nesting) for _ in range(self.random.randint(1, 3))])

    def kept(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.scope if not variable.is_writable)

    def statement(self, nesting: int) -> Statement:
        if nesting and self.chance(0.4):
            makers = [self.branch, self.branch, self.loop, self.loop, self.switch]
            return self.random.choice(makers)(nesting - 1)
        if nesting and self.chance(0.08):
            return self.array_loop()
        if self.chance(0.2):
            return self.declare(self.any_type())
        if self.chance(0.3 if self.jumps else 0.04):
            return self.jump()
        if self.chance(0.15):
            return self.copy_struct()
        return evaluation(self.call(DEPTH - 1) if self.chance(0.15) else self.assignment(DEPTH))

    def copy_struct(self) -> Statement:
        type_ = self.random.choice(self.structs)
        target, source = (
            self.place_of(type_, self.writable(), 1),
            self.place_of(type_, self.scope, 1),
        )
        if not target or not source:
            return evaluation(self.increment(DEPTH))
        return Statement(
            [f"{target.text} = {source.text};"],
            lambda frame: target.find(frame).write(source.find(frame).read()),
        )

    def returning(self) -> Statement:
        result, value = self.result, self.expression(DEPTH)

        def run(frame: Frame) -> None:
            raise Return(value.to(result, frame) if result else [])

        return Statement([f"return {value.text};" if result else "return;"], run)

    def jump(self) -> Statement:
        word, test = self.random.choice([*self.jumps, "return"]), self.scalar(2)
        leave = self.returning()

        def run(frame: Frame) -> None:
            if test.holds(frame):
                if word == "return":
                    leave.run(frame)
                raise Break if word == "break" else Continue

        text = leave.lines[0] if word == "return" else word + ";"
        return Statement([f"if ({test.text}) {text}"], run)

    def branch(self, nesting: int) -> Statement:
        test, then = self.expression(2), self.block(nesting)
        otherwise = self.block(nesting) if self.chance(0.5) else sequence([])
        lines = [f"if ({test.text}) {{", *indented(then)]
        lines += ["} else {", *indented(otherwise), "}"] if otherwise.lines else ["}"]
        return Statement(lines, lambda frame: (then if test.holds(frame) else otherwise).run(frame))

    def loop(self, nesting: int) -> Statement:
        type_ = Numeric(self.random.choice(["int", "int", "float", "uint", "short"]))
        counter = Variable(f"i{nesting}", type_, is_writable=False)
        inner = replace(self, scope=[*self.scope, counter])
        step = nodes.assign(nodes.whole(counter), "+", nodes.integer(1))
        kind = self.random.choice(["for", "for", "while", "do"])
        count = nodes.load(nodes.whole(counter)) if kind == "for" else step
        test = nodes.binary("<", count, nodes.integer(self.random.randint(1, 5)))
        if self.chance(0.3):
            test = nodes.binary("&&", test, inner.scalar(2))
        body = inner.block(nesting, "break", "continue")
        start = declaration(counter, " = 0", lambda _: values.zero(type_))

        def run(frame: Frame) -> None:
            start.run(frame)
            goes_on = kind == "do" or test.holds(frame)
            with suppress(Break):
                while goes_on:
                    with suppress(Continue):
                        body.run(frame)
                    if kind == "for":
                        step.run(frame)
                    goes_on = test.holds(frame)

        head, tail = {
            "for": (f"for ({start.lines[0]} {test.text}; {counter.name}++) {{", "}"),
            "while": (f"{{ {start.lines[0]} while ({test.text}) {{", "} }"),
            "do": (f"{{ {start.lines[0]} do {{", f"}} while ({test.text}); }}"),
        }[kind]
        return Statement([head, *indented(body), tail], run)

    def array_loop(self) -> Statement:
        """Writes and reads an array in each round. Some subscripts vary only among instances."""
        uint, extent = Numeric("uint"), self.random.randint(2, 5)
        target = self.place_in(self.random.choice(self.writable()), 0)
        array = Variable("cells", Array(self.numeric(), extent))
        counter, key = Variable("turn", uint), Variable("key", uint)
        count, seed = nodes.load(nodes.whole(counter)), self.scalar(1)
        column = Expr("instance().x", Numeric("int"), lambda frame: [frame.position[0]])
        start = nodes.binary("+", nodes.cast(seed, uint), column)

        def cell() -> nodes.Place:
            fixed = nodes.load(nodes.whole(key))
            index = self.random.choice([fixed, fixed, count, nodes.binary("+", fixed, count)])
            return nodes.element(
                nodes.whole(array), nodes.binary("%", index, nodes.integer(extent))
            )

        # A bound that is known only at run time keeps the loop from being unrolled.
        bound = nodes.binary("&", nodes.cast(self.scalar(0), uint), nodes.integer(3))
        test = nodes.binary("<", count, nodes.binary("+", bound, nodes.integer(2)))
        step = nodes.assign(nodes.whole(counter), "+", nodes.integer(1))
        accesses = [nodes.assign(cell(), self.random.choice(["", "+"]), step)]
        accesses.insert(self.random.randint(0, 1), nodes.assign(target, "+", nodes.load(cell())))
        body = sequence([evaluation(access) for access in accesses])
        head = sequence(
            [
                declaration(key, f" = {start.text}", start.run),
                declaration(array, "", lambda _: values.zero(array.type)),
                declaration(counter, " = 0", lambda _: values.zero(uint)),
            ]
        )

        def run(frame: Frame) -> None:
            head.run(frame)
            while test.holds(frame):
                body.run(frame)

        lines = [f"{{ {' '.join(head.lines)} while ({test.text}) {{", *indented(body), "} }"]
        return Statement(lines, run)

    def switch(self, nesting: int) -> Statement:
        value = nodes.binary("&", nodes.cast(self.scalar(2), Numeric("int")), nodes.integer(3))
        labels = self.random.sample([0, 1, 2, 3, None], self.random.randint(1, 3))
        arms = [(self.block(nesting, "break"), self.chance(0.6)) for _ in labels]
        lines = [f"switch ({value.text}) {{"]
        for label, (body, breaks) in zip(labels, arms, strict=True):
            lines += ["default: {" if label is None else f"case {label}: {{", *indented(body)]
            lines.append("} break;" if breaks else "}")

        def run(frame: Frame) -> None:
            chosen = value.run(frame)[0]
            entry = chosen if chosen in labels else None
            with suppress(Break):
                for body, breaks in arms[labels.index(entry) :] if entry in labels else []:
                    body.run(frame)
                    if breaks:
                        break

        return Statement([*lines, "}"], run)

    def body(self, length: int) -> list[Statement]:
        """The start of a function, with something to pass for each reference that helpers take."""
        self.taken = tuple(variable.name for variable in self.scope)
        wanted = [p.type for h in self.helpers for p in h.parameters if p not in h.copied]
        wanted += [Numeric("double")] * self.has_doubles + [Numeric("int"), self.any_type()]
        statements = [self.declare(type_) for type_ in wanted]
        return statements + [self.statement(2) for _ in range(length)]
