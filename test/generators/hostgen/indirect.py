"""Adds the constructs through which a program reaches a stream outside its plain statements."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum

from hostgen.program import GLOBAL, Program, Stream, Weights


class Construct(Enum):
    LAMBDA = "lambdas"
    LOCAL_CLASS = "local classes"
    EXCEPTION = "exceptions"
    THREAD = "threads"
    ARRAY_BOUND = "variable-length arrays"
    PASTED_NAME = "pasted names"
    NESTED_LAUNCH = "launches in arguments"
    EMPTY_INPUT = "empty inputs"


class IndirectProgram(Program):
    """Each seed enables only some constructs. With all, little would be left to optimise."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.enabled = set(self.random.sample(list(Construct), self.random.randint(0, 3)))
        self.written: set[Construct] = set()
        self.lambdas: list[list[str]] = [[]]
        if self.enabled:
            self.scopes[0].append(GLOBAL)

    def uses(self, kind: Construct, probability: float) -> bool:
        if kind in self.enabled and self.chance(probability):
            self.written.add(kind)
            return True
        return False

    @contextmanager
    def scope(self, opening: str, closing: str = "}", *exits: str) -> Iterator[None]:
        self.lambdas.append([])
        with super().scope(opening, closing, *exits):
            yield
        self.lambdas.pop()

    @contextmanager
    def function(self, opening: str, closing: str) -> Iterator[None]:
        """A body that no `break` or `goto` can leave."""
        outer, self.exits = self.exits, ["return"]
        with self.scope(opening, closing):
            yield
        self.exits = outer

    # Operands.

    def spell(self, stream: Stream, macro: str = "JOIN") -> str:
        return f"{macro}({stream.name[0]}, {stream.name[1:]})"

    def operand(self, stream: Stream) -> str:
        if self.uses(Construct.PASTED_NAME, 0.08):
            return self.spell(stream)
        return super().operand(stream)

    def launching_number(self, *, may_be_lambda: bool = True) -> str:
        """An expression from 1 to 4 that reads or writes a stream on the way."""
        a, b = self.stream().name, self.stream().name
        forms = [
            f"(scale({a}, 1, {b}), 2)",
            f"(total({a}, sum), sum %= 1000, 3)",
            f"digest({a})",
            f"({{ patch({a}, {b}); 4; }})",
            "digestGlobal()",
            "refreshGlobal()",
            "Refresher().value",
        ]
        if may_be_lambda:
            forms.append(f"[&] {{ return refresh({a}), 1; }}()")
        return self.random.choice(forms)

    def constant(self) -> str:
        if self.uses(Construct.NESTED_LAUNCH, 0.3):
            return self.launching_number()
        if self.uses(Construct.EXCEPTION, 0.15):
            return self.random.choice(["mayThrow()", "draw(4) ? 1 : throw 2"])
        if self.uses(Construct.THREAD, 0.15):
            return "digestInThread()"
        return super().constant()

    # Simple statements.

    def call_lambda(self) -> None:
        self.emit(self.random.choice([call for scope in self.lambdas for call in scope]) + "();")

    def skipped_call(self) -> None:
        """It looks like an overwrite, and does nothing."""
        self.written.add(Construct.EMPTY_INPUT)
        self.emit(f"scale(none, 1, {self.target()});")
        self.download()

    def pasted_name(self) -> None:
        self.written.add(Construct.PASTED_NAME)
        if self.chance(0.5):
            self.emit(self.spell(self.source_stream(), "SHOW_JOINED") + ";")
        else:
            self.lines += ["#ifdef LATE", f"show({self.spell(self.source_stream())});", "#endif"]

    def array_bound(self) -> None:
        self.written.add(Construct.ARRAY_BOUND)
        name = self.name("v")
        # Clang 19 cannot compile a lambda in the bound of a `sizeof`.
        launching = self.launching_number(may_be_lambda=False)
        bound = self.random.choice([f"digest({self.source()})", launching])
        forms = [
            f"int {name}[{bound}]; sum += sizeof {name};",
            f"int {name}[n][{bound}]; sum += sizeof {name};",
            f"typedef int {name}[{bound}]; sum += sizeof({name});",
            f"int (*{name})[{bound}] = 0; sum += sizeof *{name};",
            f"sum += sizeof(int[{bound}]);",
        ]
        # No jump may enter the scope of such an array.
        self.emit(f"{{ {self.random.choice(forms)} }}")

    def guard(self) -> None:
        """An object that uses a stream when its scope ends."""
        self.written.add(Construct.LOCAL_CLASS)
        name, stream = self.name("guard"), self.stream().name
        member = self.random.choice(
            ["brook::stream s", "brook::stream &s", f"decltype({stream}) s"]
        )
        action = self.random.choice(["show(s);", "scale(s, 2, s);", "mix(s, g0, g0);"])
        self.emit(f"struct C{name} {{ {member}; ~C{name}() {{ {action} }} }} {name}{{{stream}}};")

    def hand_to_thread(self) -> None:
        self.written.add(Construct.THREAD)
        function = self.random.choice(["show", "refresh", "keep"])
        stream = self.random.choice(["{}", "std::cref({})"]).format(self.stream().name)
        self.emit(f"std::thread({function}, {stream}).join();")

    # Compound statements.

    def define_lambda(self) -> None:
        self.written.add(Construct.LAMBDA)
        name, stream = self.name("f"), self.stream().name
        # A local class in the body could not name a captured copy of the global.
        copy = "&" if stream == GLOBAL.name else f"&, {stream} = {stream}"
        capture = self.random.choice(["&", "&", "=, &sum", copy])
        with self.function(f"auto {name} = [{capture}]() mutable {{ {{", "} };"):
            self.statements(self.random.randint(1, 3))
        self.lambdas[-1].append(name)
        self.statements(self.random.randint(0, 2))
        self.call_lambda()

    def local_class(self) -> None:
        """A method sees its parameter, its own streams and a static one of the function."""
        self.written.add(Construct.LOCAL_CLASS)
        name, static = self.name("Local"), Stream(self.name("s"), 8)
        self.emit(f"static brook::Stream<int> {static.name} = g0.domain(0, 8);")
        self.scopes[-1].append(static)
        argument = self.stream()
        parameter = self.random.choice(["brook::Stream<int> s0", "brook::Stream<int> &s0"])
        outer = self.scopes, self.pointers, self.lambdas
        self.scopes = [[GLOBAL, static, Stream("s0", argument.size)], *([] for _ in outer[0][1:])]
        self.pointers, self.lambdas = [], []
        opening = (
            f"struct {name} {{ void run(int n, int sum, brook::stream none, {parameter}) {{ {{"
        )
        with self.function(opening, "} } };"):
            self.statements(self.random.randint(1, 3))
        self.scopes, self.pointers, self.lambdas = outer
        self.chain()
        self.emit(f"{name}().run(n, sum, none, {argument.name});")

    def attempt(self) -> None:
        self.written.add(Construct.EXCEPTION)
        self.block("try {", "}", "throw 3")
        self.block("catch (int) {")

    def thread(self) -> None:
        self.written.add(Construct.THREAD)
        with self.function("std::async(std::launch::async, [&] {", "}).get();"):
            self.statements(self.random.randint(1, 3))

    def if_enabled(self, statements: dict[Construct, Weights]) -> Weights:
        return {
            write: weight
            for kind, weights in statements.items()
            if kind in self.enabled
            for write, weight in weights.items()
        }

    def simple_statements(self) -> Weights:
        return super().simple_statements() | self.if_enabled(
            {
                Construct.LAMBDA: {self.call_lambda: 2 if any(self.lambdas) else 0},
                Construct.LOCAL_CLASS: {self.guard: 1},
                Construct.THREAD: {self.hand_to_thread: 1},
                Construct.ARRAY_BOUND: {self.array_bound: 2.5},
                Construct.PASTED_NAME: {self.pasted_name: 1.5},
                Construct.EMPTY_INPUT: {self.skipped_call: 3},
            }
        )

    def compound_statements(self) -> Weights:
        return super().compound_statements() | self.if_enabled(
            {
                Construct.LAMBDA: {self.define_lambda: 4},
                Construct.LOCAL_CLASS: {self.local_class: 3},
                Construct.EXCEPTION: {self.attempt: 4},
                Construct.THREAD: {self.thread: 3},
            }
        )
