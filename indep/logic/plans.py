"""A plan is the outline of a proof: its contractions and intersections, each as strong as can be.

Symmetry, decomposition and weak union only weaken a statement. They are left out of the outline,
and filled in when the plan is written out line by line.
"""

from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from indep.logic.proof import Rule
from indep.logic.shannon import Balance
from indep.logic.triples import Triple, dominates, swapped

STEP = 8  # the cost of a line; a symmetry, which gets no line of its own, costs 1


@dataclass(frozen=True, eq=False, slots=True)
class Plan:
    """`rule` gives `triple` from `needs`, which its `parents` dominate, at about this `cost`."""

    triple: Triple
    rule: Rule = "premise"
    needs: tuple[Triple, ...] = ()
    parents: tuple["Plan", ...] = ()
    cost: int = 0
    balance: Balance | None = None

    @classmethod
    def of(
        cls,
        triple: Triple,
        rule: Rule,
        needs: tuple[Triple, ...],
        parents: tuple["Plan", ...],
        balance: Balance | None = None,
    ) -> "Plan":
        cost = STEP + sum(map(Plan.cost_of, parents, needs))
        return cls(triple, rule, needs, parents, cost, balance)

    def cost_of(self, weaker: Triple) -> int:
        return self.cost + _cost(self.triple, weaker)


def weakening(strong: Triple, weak: Triple) -> list[tuple[Rule, Triple]]:
    """The lines from a statement to one that it dominates. The rules act on the right side."""
    x, y, z = strong
    left, right, given = weak
    sides = [left, right] if y & left else [right] if x == left else [right, left, right]
    lines: list[tuple[Rule, Triple]] = []
    for turn, side in enumerate(sides):
        if turn:
            x, y = y, x
            lines.append(("symmetry", (x, y, z)))
        if y & ~(side | given):
            y &= side | given
            lines.append(("decomposition", (x, y, z)))
        if y != side:
            y, z = side, z | y & given
            lines.append(("weak union", (x, y, z)))
    return lines


@lru_cache(maxsize=2**14)
def _cost(strong: Triple, weak: Triple) -> int:
    return sum(1 if rule == "symmetry" else STEP for rule, _ in weakening(strong, weak))


class Join(NamedTuple):
    """One use of contraction or intersection, which gives x ⊥ y, w | z."""

    rule: Rule
    x: int
    y: int
    w: int
    z: int

    @property
    def triple(self) -> Triple:
        return self.x, self.y | self.w, self.z

    @property
    def needs(self) -> tuple[Triple, Triple]:
        rule, x, y, w, z = self
        return (x, y, z if rule == "contraction" else z | w), (x, w, z | y)

    def plan(self, parents: tuple[Plan, ...]) -> Plan:
        return Plan.of(self.triple, self.rule, self.needs, parents)


def joins(first: Triple, second: Triple, positive: bool) -> Iterator[Join]:
    """The strongest uses of the two rules on weakenings of these statements, in this order."""
    in_first, in_second = sum(first), sum(second)
    if first[2] & ~in_second or second[2] & ~in_first:
        return
    for (a, b, c), (i, j, k) in product((first, swapped(first)), (second, swapped(second))):
        if (x := a & i) and (y := b & in_second):
            if w := j & ~(b | c):
                yield Join("contraction", x, y, w, c | a & k)
            if positive and j & c:
                w = j & in_first & ~b
                yield Join("intersection", x, y, w, (c | k) & ~(y | w))


class Line(NamedTuple):
    rule: Rule
    needs: tuple[Triple, ...] = ()
    balance: Balance | None = None


def write_out(plan: Plan, goal: Triple, premises: Container[Triple]) -> dict[Triple, Line]:
    """The lines that prove the goal, each after those that it needs."""
    uses = _uses(plan)
    lines = {each.triple: Line("premise") for each in uses if not each.parents}

    def reach(plan: Plan, wanted: Triple) -> None:
        # A line that is there already may be nearer than the plan.
        routes = [(_cost(t, wanted), t) for t in lines if dominates(t, wanted)]
        length, start = min(routes, default=(0, None))
        if start is None or length > plan.cost_of(wanted):
            if uses[plan] == 1 and not plan.balance:
                plan = min(_narrower(plan, wanted), key=lambda each: each.cost_of(wanted))
            for parent, need in zip(plan.parents, plan.needs, strict=True):
                reach(parent, need)
            lines.setdefault(start := plan.triple, Line(plan.rule, plan.needs, plan.balance))
        for rule, triple in weakening(start, wanted):
            lines.setdefault(triple, Line(rule, (start,)))
            start = triple

    reach(plan, goal)
    needed = {goal}
    for triple in reversed(lines):
        if triple in premises:
            lines[triple] = Line("premise")
        elif triple in needed:
            needed.update(lines[triple].needs)
    return {triple: line for triple, line in lines.items() if triple in needed}


def _uses(plan: Plan) -> Counter[Plan]:
    uses: Counter[Plan] = Counter()
    stack = [plan]
    while stack:
        uses[each := stack.pop()] += 1
        if uses[each] == 1:
            stack += each.parents
    return uses


def _narrower(plan: Plan, wanted: Triple) -> Iterator[Plan]:
    """The plan, with some of the weakening done before its last rule; the narrowest first."""
    (x, y, _), (_, w, _) = plan.needs
    left, _, given = wanted if wanted[0] & x else swapped(wanted)
    lefts = dict.fromkeys([left, x])
    ys = dict.fromkeys([y & ~given, y])
    ws = dict.fromkeys([w & sum(wanted) & ~given, w & sum(wanted), w])
    for new_x, new_y, new_w in product(lefts, ys, ws):
        z = plan.triple[2] | given & ~(new_x | new_y | new_w)
        join = Join(plan.rule, new_x, new_y, new_w, z)
        parents = (parent.triple for parent in plan.parents)
        if new_y and new_w and all(map(dominates, parents, join.needs)):
            yield join.plan(plan.parents)
