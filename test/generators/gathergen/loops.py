"""A counted loop: its spellings, and the rounds that it makes for given constants."""

import operator
from dataclasses import dataclass
from random import Random

from .constants import Term, Values, rounded

COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "!=": operator.ne,
}
STYLES = ["for", "for", "for", "while", "do", "break", "countdown"]


def indented(lines: list[str]) -> list[str]:
    return [f"    {line}" for line in lines]


@dataclass(frozen=True)
class Loop:
    counter: str
    """A variable, or a component of one, that is declared outside the loop."""
    first: Term
    comparison: str
    limit: Term
    step: Term
    direction: int
    style: str
    most: int | None
    """A second counter ends the loop after this many rounds. A countdown has no other test."""

    def rounds(self, values: Values, budget: int) -> int:
        """More than the budget if the loop is too long, or never ends."""
        if self.style == "countdown":
            return self.most or 0
        at, limit, step = (term.value(values) for term in (self.first, self.limit, self.step))
        holds = COMPARISONS[self.comparison]
        made = 0
        while made <= budget and made != self.most:
            if not holds(at, limit) and (made > 0 or self.style != "do"):
                break
            at = rounded(at + self.direction * step, self.first.scalar)
            made += 1
        return made

    def lines(self, random: Random, body: list[str], also: list[str]) -> list[str]:
        """`also` are expressions that step further variables in each round."""
        tally = "rounds_" + self.counter.replace(".", "_")
        start, test = f"{self.counter} = {self.first.text}", self._test(random)
        steps = [self._advance(random), *also]
        if self.style == "countdown":
            rest = random.choice(
                [f"{tally} > 0; {tally} -= 1", f"{tally}-- > 0;", f"--{tally} >= 0;"]
            )
            header = f"for ({self.first.scalar} {tally} = {self.most}; {rest}) {{"
            return [f"{start};", header, *indented(body + [f"{s};" for s in steps]), "}"]
        before = []
        if self.most is not None:
            before = [f"int {tally} = 0;"]
            body = [f"if (++{tally} > {self.most}) break;", *body]
        if self.style == "for":
            return [*before, f"for ({start}; {test}; {', '.join(steps)}) {{", *indented(body), "}"]
        if self.style == "do" and random.random() < 0.5:
            test = f"{steps.pop(0)}, {test}"
        opening, closing = {
            "while": ([f"while ({test}) {{"], "}"),
            "do": (["do {"], f"}} while ({test});"),
            "break": (["for (;;) {", f"    if (!({test})) break;"], "}"),
        }[self.style]
        return [*before, f"{start};", *opening, *indented(body + [f"{s};" for s in steps]), closing]

    def _test(self, random: Random) -> str:
        if random.random() < 0.85:
            return f"{self.counter} {self.comparison} {self.limit.text}"
        mirrored = self.comparison.translate(str.maketrans("<>", "><"))
        return f"{self.limit.text} {mirrored} {self.counter}"

    def _advance(self, random: Random) -> str:
        name, sign, step = self.counter, "+" if self.direction > 0 else "-", self.step.text
        spellings = [f"{name} {sign}= {step}", f"{name} = {name} {sign} {step}"]
        if step in ("1", "1.0f"):
            spellings += [f"{name}{sign}{sign}", f"{sign}{sign}{name}"]
        return random.choice(spellings)
