"""`Theory`: premises by name, and the proofs that can be written from them."""

from collections.abc import Sequence

from indep.core.claim import Claim
from indep.logic.plans import Plan, write_out
from indep.logic.proof import Identity, Proof, Step, Sum
from indep.logic.prover import Prover
from indep.logic.triples import Triple
from indep.logic.variables import Variables


class Theory:
    """Independences taken as true, ready for questions about `goals`, which share its work."""

    def __init__(self, premises: Sequence[Claim], goals: Sequence[Claim], positive: bool):
        self.variables = Variables(premises, goals)
        self.premises = {self.variables.triple(premise): premise for premise in premises}
        self._order = {triple: k for k, triple in enumerate(self.premises)}
        self.prover = Prover(self.premises, self.variables.size, positive)

    def by_axioms(self, goal: Claim) -> Proof | None:
        return self._written(self.prover.by_axioms(self.variables.triple(goal)), goal)

    def by_shannon(self, goal: Claim) -> Proof | None:
        return self._written(self.prover.by_shannon(self.variables.triple(goal)), goal)

    def _written(self, plan: Plan | None, goal: Claim) -> Proof | None:
        if plan is None:
            return None
        last = self.variables.triple(goal)
        lines = write_out(plan, last, self.premises)
        # As in a textbook, a symmetry gets no line: it is named in the step that needs it.
        origin = {t: line.needs[0] if line.rule == "symmetry" else t for t, line in lines.items()}
        if origin[last] in self.premises:
            origin[last] = last
        kept = (triple for triple in lines if origin[triple] == triple)
        order = sorted(kept, key=lambda triple: self._order.get(triple, len(self._order)))
        number = {triple: k for k, triple in enumerate(order, 1)}

        def named(triple: Triple) -> Claim:
            as_written = goal if triple == origin[last] else self.premises.get(triple)
            return as_written or self.variables.claim(triple)

        def total(multiples: dict[Triple, int]) -> Sum:
            return tuple((multiple, named(triple)) for triple, multiple in multiples.items())

        def step(triple: Triple) -> Step:
            rule, needs, balance = lines[triple]
            sources = tuple(number[origin[need]] for need in needs)
            if balance:
                identity = Identity(*map(total, balance))
                return Step(number[triple], named(triple), rule, sources, identity=identity)
            turned = any(origin[need] != need for need in needs) or triple == origin[last] != last
            return Step(number[triple], named(triple), rule, sources, turned)

        return Proof(tuple(map(step, order)))
