"""Writes one random host function over the kernels of prelude.br, with C's statements."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

MAX_DEPTH = 3

Weights = dict[Callable[[], object], float]


@dataclass(frozen=True)
class Stream:
    name: str
    size: int


GLOBAL = Stream("g0", 8)


class Program:
    """A function `program<seed>(int n, int none<>)`, in which n is 8 and none is empty."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.lines: list[str] = []
        self.scopes: list[list[Stream]] = [[]]
        self.pointers: list[list[str]] = [[]]
        self.exits: list[str] = ["return"]
        self.recent: list[Stream] = []
        self.names = 0
        self.in_late_text = False
        self.seed = seed

    def write(self) -> str:
        self.lines.append(f"static void program{self.seed}(int n, int none<>) {{")
        self.emit("int sum = 0;")
        for _ in range(self.random.randint(3, 5)):
            self.declare()
        self.declare("t")
        self.upload()
        self.upload()
        self.statements(self.random.randint(5, 12))
        self.download()
        self.emit('printf("%d %d\\n", sum, n);')
        self.lines.append("}")
        return "\n".join(self.lines) + "\n"

    def emit(self, line: str) -> None:
        self.lines.append("  " * len(self.scopes) + line)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names - 1}"

    # Operands.

    def visible(self) -> list[Stream]:
        return list({s.name: s for scope in self.scopes for s in scope}.values())

    def stream(self, size: int | None = None) -> Stream:
        fitting = [s for s in self.visible() if size in (None, s.size)]
        fitting = fitting or self.visible()
        return self.random.choices(fitting, [1 if s.name[0] == "t" else 4 for s in fitting])[0]

    def view(self, stream: Stream) -> str:
        start = self.random.choice([0, stream.size // 2])
        end = start if self.chance(0.1) else start + stream.size // 2
        return f"{stream.name}.domain({start}, {end}{self.random.choice(['', ' + n - 8'])})"

    def operand(self, stream: Stream) -> str:
        pointers = [p for scope in self.pointers for p in scope]
        if self.chance(0.05):
            return self.view(stream)
        if self.chance(0.015):
            other = self.stream().name
            return f"draw(2) ? (brook::stream){stream.name} : (brook::stream){other}"
        if pointers and self.chance(0.15):
            return f"*{self.random.choice(pointers)}"
        return stream.name

    def source_stream(self) -> Stream:
        """Usually a recent result, so that calls form chains."""
        recent = [s for s in self.recent[-2:] if s in self.visible()]
        return self.random.choice(recent) if recent and self.chance(0.8) else self.stream()

    def source(self) -> str:
        return self.operand(self.source_stream())

    def constant(self) -> str:
        return self.random.choice(["sum % 5", "draw(9)", "sum++ % 3"])

    def target(self, stream: Stream | None = None) -> str:
        self.recent.append(stream or self.stream())
        return self.operand(self.recent[-1])

    # Simple statements.

    def declare(self, prefix: str = "s") -> Stream:
        own = {s.name for s in self.scopes[-1]} | {GLOBAL.name}
        shadowed = [s.name for s in self.visible() if s.name not in own]
        name = self.random.choice(shadowed) if shadowed and self.chance(0.15) else self.name(prefix)
        size = 8 if self.chance(0.9) else 4
        extent = str(size) if self.chance(0.6) else "n" if size == 8 else "(n / 2)"
        if self.in_late_text or self.chance(0.25):
            dims = self.name("dims")
            self.emit(f"unsigned {dims}[] = {{(unsigned){extent}}};")
            self.emit(f"brook::Stream<int> {name}(1, {dims});")
        else:
            self.emit(f"int {name}<{extent}>;")
        self.scopes[-1].append(Stream(name, size))
        return self.scopes[-1][-1]

    def share(self) -> None:
        stream, name = self.stream(), self.name("s")
        if stream.size > 2 and self.chance(0.5):
            self.emit(f"brook::Stream<int> {name} = {self.view(stream)};")
            self.scopes[-1].append(Stream(name, stream.size // 2))
        else:
            self.emit(f"brook::Stream<int> {name} = {stream.name};")
            self.scopes[-1].append(Stream(name, stream.size))

    def rebind(self) -> None:
        a = self.stream()
        b = self.stream(a.size)
        self.emit(self.random.choice(["{} = {};", "streamSwap({}, {});"]).format(a.name, b.name))

    def escape(self) -> None:
        name = self.stream().name
        if self.chance(0.4):
            self.pointers[-1].append(self.name("p"))
            self.emit(f"brook::stream *{self.pointers[-1][-1]} = &{name};")
        else:
            forms = ["keep({});", "[&] {{ show({}); }}();", "refresh({});"]
            self.emit(self.random.choice(forms).format(name))

    def upload(self) -> None:
        self.emit(f"streamRead({self.target()}, fresh());")

    def download(self) -> None:
        forms = ["show({});", "streamWrite({}, fresh()), print();", "({}).write(fresh()), print();"]
        self.emit(self.random.choice(forms).format(self.source()))

    def inspect(self) -> None:
        forms = ['printf("%d\\n", (int){}.error());', "TRACE({});", "SHOW_FIRST();"]
        self.emit(self.random.choice(forms).format(self.stream().name))

    def call(self) -> None:
        kernel = self.random.choices(
            ["scale", "mix", "split", "patch", "rotate", "spread", "part", "total"],
            [10, 4, 2, 3, 2, 1, 1, 3],
        )[0]
        arguments = [self.source()]
        if kernel == "scale":
            arguments.append(self.constant())
        elif kernel in ("mix", "rotate"):
            arguments.append(self.source())
        elif kernel == "split":
            arguments.append(self.target())
        elif kernel == "part" and self.chance(0.7):
            self.emit(f"part.domainSize(uint4({self.random.randint(1, 3)}, 1, 1, 1));")
        arguments.append("sum" if kernel == "total" and self.chance(0.8) else self.target())
        self.emit(f"{kernel}({', '.join(arguments)});")
        if kernel == "total":
            self.emit('printf("%d\\n", sum %= 1000);')

    def chain(self) -> None:
        for _ in range(self.random.choice([1, 2, 2, 2, 3])):
            self.call()
            if self.chance(0.1):
                self.emit("sum = sum % 100 + 1;")
        if self.chance(0.3):
            self.download()

    def pipeline(self) -> None:
        """Plain calls through temporaries, which other statements seldom touch."""
        spare = [s for s in self.visible() if s.name.startswith("t")]
        self.random.shuffle(spare)
        temporaries = spare[: self.random.randint(1, 2)] if self.chance(0.7) else []
        temporaries = temporaries or [self.declare("t") for _ in range(self.random.randint(1, 2))]
        value = self.source()
        for stream in temporaries:
            forms = ["scale({0}, 2, {1});"] * 3 + ["mix({0}, {2}, {1});", "patch({0}, {1});"]
            self.emit(self.random.choice(forms).format(value, stream.name, self.stream().name))
            value = stream.name
        if self.chance(0.3):
            self.emit(f"total({value}, sum);")
            self.emit('printf("%d\\n", sum %= 1000);')
        else:
            self.emit(f"scale({value}, {self.constant()}, {self.target()});")
            self.download()

    def leave(self) -> None:
        statement = self.random.choice(self.exits[1:] * 4 + self.exits[:1])
        self.emit(f"if (draw(3) == 0) {statement};")

    # Compound statements.

    @contextmanager
    def scope(self, opening: str, closing: str = "}", *exits: str) -> Iterator[None]:
        self.emit(opening)
        self.scopes.append([])
        self.pointers.append([])
        self.exits += exits
        yield
        del self.exits[len(self.exits) - len(exits) :]
        self.pointers.pop()
        self.scopes.pop()
        self.emit(closing)

    def block(self, opening: str = "{", closing: str = "}", *exits: str) -> None:
        with self.scope(opening, closing, *exits):
            self.statements(self.random.randint(1, 4))

    def branch(self) -> None:
        if self.chance(0.25):
            self.emit("if (draw(2))")
            self.random.choice([self.upload, self.download, self.rebind])()
            return
        self.block("if (draw(2)) {")
        if self.chance(0.5):
            self.block("else {")

    def loop(self) -> None:
        i, rounds = self.name("i"), self.random.choice(["2", "3", "draw(4)"])
        self.emit(f"int {i} = {rounds};")
        opening, closing = self.random.choice(
            [
                (f"for (int j{i} = 0; j{i} < {i}; j{i}++) {{", "}"),
                (f"for (; {i} > 0; {i}--) {{", "}"),
                (f"while ({i}-- > 0) {{", "}"),
                ("do {", f"}} while (--{i} > 0);"),
            ]
        )
        self.block(opening, closing, "break", "continue")

    def switch(self) -> None:
        with self.scope("switch (draw(3)) {"):
            for label in ["case 0", "case 1", "default"][: self.random.randint(2, 3)]:
                self.block(f"{label}: {{", self.random.choice(["}", "} break;"]), "break")

    def jump(self) -> None:
        label = self.name("label")
        if self.chance(0.5):
            self.block("{", f"}} {label}:;", f"goto {label}", f"goto {label}")
        else:
            self.emit(f"int rounds_{label} = 2;")
            self.block(f"{label}: {{", f"}} if (--rounds_{label}) goto {label};")

    def conditional(self) -> None:
        """Text that only one of the two preprocessors enables. It has no Brook syntax."""
        self.lines.append(self.random.choice(["#ifdef LATE", "#ifndef LATE"]))
        outer, self.in_late_text = self.in_late_text, True
        self.random.choice([self.upload, self.download, self.chain, self.rebind, self.block])()
        if self.chance(0.1):
            self.leave()
        if self.chance(0.3):
            self.lines.append("#else")
            self.chain()
        self.in_late_text = outer
        self.lines.append("#endif")

    def simple_statements(self) -> Weights:
        return {
            self.chain: 6,
            self.pipeline: 5,
            self.upload: 3,
            self.download: 3,
            self.declare: 2,
            self.share: 0.8,
            self.rebind: 0.8,
            self.escape: 0.6,
            self.inspect: 0.8,
            self.leave: 1.5 if len(self.exits) > 1 else 0.2,
        }

    def compound_statements(self) -> Weights:
        return {
            self.block: 1.0,
            self.branch: 2.5,
            self.loop: 3.0,
            self.switch: 0.6,
            self.jump: 0.8,
            self.conditional: 0.9,
        }

    def statements(self, count: int) -> None:
        weights = self.simple_statements()
        if (depth := len(self.scopes)) <= MAX_DEPTH:
            weights |= {write: w / depth for write, w in self.compound_statements().items()}
        for write in self.random.choices(list(weights), list(weights.values()), k=count):
            write()
