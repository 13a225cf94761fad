"""`implies`: does a claim follow from others? A proof, a counterexample, or neither."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from indep import limits
from indep.core import typeset, words
from indep.core.blocks import Block, Indent, Sentence, more
from indep.core.blocks import Table as Rows
from indep.core.claim import Claim, ClaimLike, Parts, as_claim
from indep.core.graph import Graph
from indep.core.phrases import Text, names
from indep.core.progress import track
from indep.core.results import Report, Verdict
from indep.errors import IndepError
from indep.logic import shannon
from indep.logic.premises import Premises, match_names, read_claims
from indep.logic.proof import Proof, Step
from indep.logic.theory import Theory
from indep.structure.statements import independences

if TYPE_CHECKING:
    from indep.logic.counterexamples.counterexample import Counterexample
    from indep.logic.counterexamples.tables import Table
    from indep.models import Factor

MAX_LISTED = 40


@dataclass(frozen=True, repr=False)
class Implication(Verdict):
    """True with a `proof`, False with a `counterexample`, or None with a `note` on what was tried.

    `refutation` is the counterexample in exact fractions, to print or set in LaTeX.
    """

    claim: Claim
    premises: tuple[Claim, ...]
    positive: bool
    proof: Proof | None = None
    refutation: "Counterexample | None" = field(default=None, compare=False)
    remark: Text = field(default="", compare=False)

    @property
    def note(self) -> str:
        return str(self.remark)

    @property
    def counterexample(self) -> "Factor | None":
        """A joint distribution in which the premises hold and the claim fails."""
        return self.refutation.factor if self.refutation else None

    @property
    def graph(self) -> Graph | None:
        """The counterexample's graph, where one has the premises and not the claim."""
        return self.refutation.graph if self.refutation else None

    def _finding(self) -> str:
        if self.holds:
            return f"follows from the premises{', given positivity' if self.positive else ''}."
        if self.holds is None:
            return "is undecided."
        kind = "strictly positive distribution" if self.positive else "distribution"
        return f"does not follow from the premises. They hold in this {kind}:"

    def blocks(self) -> Iterator[Block]:
        yield Sentence(self.claim.phrase(12) + f" {self._finding()}")
        if reason := self.proof or self.refutation:
            yield from reason.blocks()
        if self.remark:
            yield Sentence(self.remark)

    def to_latex(self) -> str:
        """The finding, then the proof or the counterexample as a `tabular`."""
        reason = self.proof or self.refutation
        parts = [
            f"${self.claim.to_latex()}$ {self._finding()}",
            reason.to_latex() if reason else "",
            typeset.phrase_latex(self.remark),
        ]
        return "\n\n".join(filter(None, parts))

    def evidence(self) -> dict[str, Any]:
        return {
            "positive": self.positive,
            "proof": self.proof.to_dict() if self.proof else None,
            "counterexample": self.refutation.to_dict() if self.refutation else None,
        }


def implies(premises: Premises, claim: ClaimLike, positive: bool = False) -> Implication:
    """Does the claim hold in every distribution in which the premises do?

    With `positive`, only strictly positive distributions count, so intersection may be used. The
    premises are claims or text, one or several, and may be negated, as may the claim. The cost is
    exponential in the variables that bear on the claim; the others are set aside.

    >>> print(implies(["X _|_ Y | Z", "X _|_ W | Y, Z"], "X _|_ W | Z"))
    X ⊥ W | Z follows from the premises.
      1. X ⊥ Y | Z     premise
      2. X ⊥ W | Y, Z  premise
      3. X ⊥ W, Y | Z  contraction, from 1, 2
      4. X ⊥ W | Z     decomposition, from 3
    >>> implies("X _|_ Y | Z; X _|_ Z | Y", "X _|_ Y").holds
    False
    """
    *known, goal = match_names([*read_claims(premises), as_claim(claim)])
    return _Problem(known, [goal], positive).verdict(goal)


@dataclass(frozen=True, repr=False)
class Derivation(Report):
    """The verdict on each of a graph's statements, with a list of those that follow."""

    verdicts: tuple[Implication, ...]

    def blocks(self) -> Iterator[Block]:
        yield from super().blocks()
        proofs, rest = words.first((v.proof for v in self.verdicts if v.proof), MAX_LISTED)
        if proofs:
            rows = [(proof.steps[-1].claim.phrase(12), proof.outline()) for proof in proofs]
            yield from (Sentence(), Sentence("These follow:"), Indent([Rows(rows), *more(rest)]))


def check_markov_claims(
    graph: Graph, claims: Premises, property: str = "global", *, positive: bool = False
) -> Derivation:
    """Which of the graph's statements follow from the claims? Each has its own verdict."""
    known = match_names(read_claims(claims), graph.nodes)
    goals = read_claims(independences(graph, property), f"{property} statements of the graph")
    shared = _Problem(known, goals, positive)

    def verdict(goal: Claim) -> Implication:
        found = shared.verdict(goal) if shared.theory.prover.complete else None
        if found is None or (found.holds is None and shared.size > shannon.MAX_VARIABLES):
            return _Problem(known, [goal], positive).verdict(goal)  # fewer variables bear on one
        return found

    verdicts = tuple(map(verdict, track(goals, "claims", len(goals))))
    note = "Here a claim holds if it follows from the premises"
    note += " in every strictly positive distribution." if positive else "."
    return Derivation(verdicts, f"The {property} Markov property", note)


class _Problem:
    """The premises, put to goals that are independences or to one that is negated.

    Independent counterexamples can be combined, so a negated premise matters only if the others
    prove what it denies. A negated goal follows if, once it is assumed false, they do.
    """

    def __init__(self, premises: Sequence[Claim], goals: Sequence[Claim], positive: bool):
        self.premises, self.positive = tuple(premises), bool(positive)
        self.facts = dict.fromkeys(claim for claim in premises if not claim.negated)
        self.denied = [~claim for claim in premises if claim.negated]
        assumed = [~goal for goal in goals if goal.negated]
        asked = [*self.denied, *(goal.independence for goal in goals)]
        self.theory = Theory([*self.facts, *assumed], asked, self.positive)
        self.size = self.theory.variables.size
        self.mentioned = {name for claim in premises for name in claim.variables}
        self._settled: dict[Parts, Proof | Table | None] = {}

    def verdict(self, goal: Claim) -> Implication:
        def answer(holds: bool | None, **reason: Any) -> Implication:
            return Implication(holds, goal, self.premises, self.positive, **reason)

        if goal.negated and ~goal in self.denied:
            return answer(True, proof=Proof((Step(1, goal, "premise"),)))
        must_fail = self.denied if goal.negated else [goal, *self.denied]
        tables = []
        for claim in must_fail:
            found = self._settle(claim)
            if isinstance(found, Proof):
                return answer(True, proof=self._proof_of(goal, found))
            if found:
                tables.append(found)
        if len(tables) < len(must_fail):
            return answer(None, remark=self._undecided())
        return answer(
            False,
            refutation=self._refutation(goal, must_fail, tables),
            remark=self._unmentioned(goal),
        )

    def _settle(self, claim: Claim) -> "Proof | Table | None":
        """The quick searches come first."""
        if (key := claim.parts) not in self._settled:  # a proof ends on the claim as it is written
            self._settled[key] = self.theory.by_axioms(claim) or self._beyond_axioms(claim)
        return self._settled[key]

    def _beyond_axioms(self, claim: Claim) -> "Proof | Table | None":
        from indep.logic.counterexamples import search

        prover, triple = self.theory.prover, self.theory.variables.triple(claim)
        if table := search.quick(prover, triple):
            return table
        if not prover.complete:
            raise limits.AXIOM_VARIABLES.error(
                f"{self.size:,} bear on {claim.text(12)}, "
                "and it has no short proof or small counterexample"
            )
        return self.theory.by_shannon(claim) or search.thorough(prover, triple)

    def _proof_of(self, goal: Claim, proof: Proof) -> Proof:
        """From a proof of the goal, or of something that a premise denies."""
        shown = proof.steps[-1].claim
        if shown == goal:
            return proof
        if goal.negated and any(not s.sources and s.claim not in self.facts for s in proof):
            return proof.against(~shown, ~goal)
        raise IndepError(
            f"the premises contradict each other: one denies {shown.text(12)}, which follows "
            f"from the others:\n{proof}"
        )

    def _refutation(
        self, goal: Claim, must_fail: list[Claim], tables: "list[Table]"
    ) -> "Counterexample":
        from indep.logic.counterexamples.counterexample import Counterexample
        from indep.logic.counterexamples.search import combined

        variables = self.theory.variables
        failing = dict(zip(map(variables.triple, must_fail), tables, strict=True))
        table = combined(self.theory.prover, variables.triple(goal), failing)
        return Counterexample(table, variables, must_fail)

    def _undecided(self) -> str:
        tried = (
            "The axioms and Shannon's inequalities gave no proof, and no counterexample was found."
        )
        if self.size > shannon.MAX_VARIABLES:
            tried = (
                "The axioms do not derive it, and no counterexample was found. Shannon's "
                f"inequalities are tried only up to {shannon.MAX_VARIABLES} variables."
            )
        return f"{tried} It may be true or false."

    def _unmentioned(self, goal: Claim) -> Text:
        """A misspelt name makes any claim fail, so it is pointed out."""
        absent = [name for name in goal.variables if name not in self.mentioned]
        return "No premise mentions " + names(absent, 8) + "." if absent else ""
