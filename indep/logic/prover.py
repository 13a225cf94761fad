"""The search for short proofs.

The elementary closure says whether there is a derivation, but its own steps are too small to read.
So whole statements are joined, cheapest first, which finds the proof that a textbook would give.
Where that takes too long, the closure shows the way back from the goal to what has been found.
"""

from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from itertools import count

from indep import limits
from indep.logic import shannon
from indep.logic.elementary import Elementary
from indep.logic.plans import STEP, Join, Plan, joins
from indep.logic.triples import (
    Triple,
    dominates,
    elementary_parts,
    restricted,
    singletons,
    swapped,
)

MAX_EFFORT = 100_000  # statements compared, in the search that goes cheapest first
NEAREST = 15  # how many variables the closure covers when there are too many for it


class Prover:
    """Plans proofs from these premises, of goals on the first `size` variables."""

    def __init__(self, premises: Iterable[Triple], size: int, positive: bool):
        self.size, self.positive = size, positive
        self.complete = size <= limits.AXIOM_VARIABLES.most
        everything = 2**size - 1
        relevant = [t for t in premises if t[0] & everything and t[1] & everything]
        self.premises = restricted(relevant, everything)
        self.facts = {triple: Plan(triple) for triple in relevant}
        self.closure = Elementary(size if self.complete else NEAREST, positive)
        self._near = 2**self.closure.size - 1
        self.closure.add(restricted([t for t in relevant if t[2] <= self._near], self._near))
        self._order = count()
        self._queue = [(0, next(self._order), plan) for plan in self.facts.values()]
        self._costs = dict.fromkeys(self.facts, 0)
        self._joined: list[Plan] = []
        self._derived: list[Plan] = []
        self._effort = MAX_EFFORT

    def by_axioms(self, goal: Triple) -> Plan | None:
        """A plan if the axioms derive the goal. Unless `complete`, some are missed."""
        if sum(goal) <= self._near:
            self.closure.close(goal)
            if goal in self.closure:
                return self._derive(goal)
        return None if self.complete else self._cheapest_first(goal)

    def _derive(self, goal: Triple) -> Plan:
        return self._cheapest_first(goal) or self._backwards(goal, [])

    def _found(self, goal: Triple, more: Iterable[Plan] = ()) -> Plan | None:
        if fact := self.facts.get(goal) or self.facts.get(swapped(goal)):
            return fact
        outside = ~goal[2]
        plans = [
            plan
            for group in (self.facts.values(), self._derived, more)
            for plan in group
            if not plan.triple[2] & outside and dominates(plan.triple, goal)
        ]
        return min(plans, key=lambda plan: plan.cost_of(goal), default=None)

    def _cheapest_first(self, goal: Triple) -> Plan | None:
        """Dijkstra's search on statements. It goes on from where the last goal left it."""
        best = self._found(goal)
        while self._queue and self._effort > 0:
            if best and best.cost_of(goal) <= self._queue[0][0]:
                break
            plan = heappop(self._queue)[2]
            if plan.cost:
                self._effort -= len(self._joined) // 8
                if any(dominates(other.triple, plan.triple) for other in self._joined):
                    continue
                self._derived.append(plan)
            for new in [plan, *self._consequences(plan)]:
                if dominates(new.triple, goal):
                    best = min(best or new, new, key=lambda each: each.cost_of(goal))
        return best

    def _consequences(self, plan: Plan) -> Iterator[Plan]:
        """Join a plan with each earlier one, and queue what is new or cheaper."""
        self._effort -= len(self._joined)
        for other in self._joined:
            for pair in ((other, plan), (plan, other)):
                for join in joins(pair[0].triple, pair[1].triple, self.positive):
                    self._effort -= 1
                    known = self._costs.get(join.triple)
                    if known is None or known > plan.cost + other.cost + STEP:
                        new = join.plan(pair)
                        if known is None or known > new.cost:
                            self._costs[new.triple] = new.cost
                            heappush(self._queue, (new.cost, next(self._order), new))
                            yield new
        self._joined.append(plan)

    def _backwards(self, goal: Triple, made: list[Plan]) -> Plan:
        """Split the goal in two easier ones, plan those, and join all that their plans give."""
        if found := self._found(goal, made):
            return found
        split = min(
            _splits(goal, self.closure),
            key=lambda join: sum(
                self.closure.rank(part) for need in join.needs for part in elementary_parts(need)
            ),
        )
        first, second = (self._backwards(need, made) for need in split.needs)
        made += (
            join.plan((first, second)) for join in joins(first.triple, second.triple, self.positive)
        )
        return self._backwards(goal, made)

    def by_shannon(self, goal: Triple) -> Plan | None:
        """A plan with information identities, for a goal that the axioms do not derive."""
        if self.size > shannon.MAX_VARIABLES:
            return None
        if plan := self._identity(goal):
            return plan
        # Intersection is not linear: what an identity gives may feed it, and it the next identity.
        while self.positive and (forced := shannon.forced(list(self.closure), self.size)):
            lemma = self._identity(forced[0])
            if lemma is None:
                break
            self.facts[lemma.triple] = lemma
            self.closure.add([lemma.triple])
            if plan := self.by_axioms(goal):
                return plan
        return None

    def _identity(self, goal: Triple) -> Plan | None:
        # Without intersection, the identities that the premises give cover their closure too.
        prices = {triple: 4 + self.closure.rank(triple) for triple in self.closure if self.positive}
        balance = shannon.balance(prices | dict.fromkeys(self.premises, 1), goal, self.size)
        if balance is None:
            return None
        needs = tuple(balance.zeros)
        parents = tuple(map(self._derive, needs))
        return Plan.of(goal, "Shannon", needs, parents, balance)


def _splits(goal: Triple, closure: Elementary) -> Iterator[Join]:
    """Joins that give the goal from smaller statements, or from those of earlier rounds."""
    if (goal[0] | goal[1]).bit_count() > 2:
        for x, y, z in (goal, swapped(goal)):
            for one in singletons(y) if y.bit_count() > 1 else ():
                yield Join("contraction", x, y ^ one, one, z)
                yield Join("contraction", x, one, y ^ one, z)
        return
    rank = closure.rank(goal)
    for x, y, z in (goal, swapped(goal)):
        for other in singletons(2**closure.size - 1 - x - y):
            options = [Join("contraction", x, other, y, z & ~other)]
            if other & z:
                options = [Join("contraction", x, y, other, z ^ other)]
            elif closure.positive:
                options.append(Join("intersection", x, other, y, z))
            yield from (join for join in options if max(map(closure.rank, join.needs)) < rank)
