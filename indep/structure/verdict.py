"""A graph's verdict on a claim: an active trail, or where the trails are blocked."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from indep.core.claim import Claim, ClaimLike, as_claim
from indep.core.graph import Graph, GraphLike, as_graph
from indep.core.results import Verdict
from indep.structure.blocking import Blocking, find_blocking
from indep.structure.question import Question
from indep.structure.repair import Repair, find_repair
from indep.structure.trails import Trail, member_note, shortest_active_trail


@dataclass(frozen=True, repr=False)
class GraphVerdict(Verdict):
    """Whether a graph implies a claim. The reason is worked out when it is first asked for."""

    holds: bool
    claim: Claim
    graph: Graph

    @property
    def separated(self) -> bool:
        return self.holds != self.claim.negated

    @cached_property
    def question(self) -> Question:
        return Question.about(self.graph, self.claim)

    @cached_property
    def witness(self) -> Trail | None:
        """A shortest active trail, if the sets are connected."""
        return None if self.separated else shortest_active_trail(self.question)

    @cached_property
    def blocking(self) -> Blocking | None:
        """Where the trails are blocked, if the sets are separated."""
        return find_blocking(self.question) if self.separated else None

    def repair(self) -> Repair:
        """What to add to `given`, or drop from it, to make the claim hold."""
        return find_repair(self.graph, self.claim)

    def headline(self) -> str:
        finding = f"is {'' if self.separated else 'not '}implied by the graph"
        if not self.claim.negated:
            return f"{self.claim.text(12)} {finding}."
        outcome = "holds" if self.holds else "fails"
        return f"{self.claim.text(12)} {outcome}: the independence {finding}."

    def explanation(self) -> str:
        if self.witness is None:
            return str(self.blocking)
        opening = f"This trail is active{member_note(self.question)}:"
        return "\n".join([opening, f"  {self.witness.path()}", *self.witness.lines("  ")])

    def __str__(self) -> str:
        return f"{self.headline()} {self.explanation()}"

    def evidence(self) -> dict[str, Any]:
        return {
            "separated": self.separated,
            "witness": self.witness.to_dict() if self.witness else None,
            "blocking": self.blocking.to_dict() if self.blocking else None,
        }


def check_graph(g: GraphLike, claim: ClaimLike) -> GraphVerdict:
    graph = as_graph(g)
    claim = as_claim(claim).on(graph)
    x, y, given = map(list, claim.parts)
    return GraphVerdict(graph._kernel.separated(x, y, given) != claim.negated, claim, graph)
