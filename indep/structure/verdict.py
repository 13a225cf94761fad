"""A graph's verdict on a claim: an active trail, or where the trails are blocked."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from indep.core.blocks import Block, Indent, Sentence, lead
from indep.core.claim import Claim, ClaimLike, as_claim
from indep.core.graph import Graph, GraphLike, Node, as_graph
from indep.core.phrases import Phrase, names
from indep.core.results import Verdict
from indep.structure import roles
from indep.structure.blocking import Blocking, find_blocking
from indep.structure.question import Question
from indep.structure.trails import Trail, member_note, shortest_active_trail

if TYPE_CHECKING:
    from indep.structure.repair import Repair

_MARKED_AS_GIVEN = ("observed", "adjusted")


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

    def repair(self) -> "Repair":
        """What to add to `given`, or drop from it, to make the claim hold."""
        from indep.structure.repair import find_repair

        return find_repair(self.graph, self.claim)

    @cached_property
    def overlooked(self) -> list[Node]:
        """Nodes marked `[observed]` or `[adjusted]` that would turn the verdict if given."""
        graph, (x, y, given) = self.graph, self.question.sets
        named = {*x, *y, *self.question.known}
        marked = roles.unknown(graph._flagged(*_MARKED_AS_GIVEN), named)

        def turns(nodes: list[Node]) -> bool:
            return roles.separated(graph, x, y, given + nodes) != self.separated

        return graph.ordered(roles.pruned(marked, turns) or []) if marked else []

    def headline(self) -> Phrase:
        finding = f" is {'' if self.separated else 'not '}implied by the graph."
        stance = "As claimed, " if self.holds else "Contrary to the claim, "
        return Phrase(
            stance if self.claim.negated else "", self.claim.independence.phrase(12), finding
        )

    def explanation(self, where: str = "") -> list[Block]:
        """The reason alone. `where` can say of which graph, as in ` in the second graph`."""
        if self.blocking is not None:
            return self.blocking.blocks()
        assert self.witness is not None
        opening = f"This trail is active{where}{member_note(self.question)}:"
        return [Sentence(opening), Indent([self.witness.line(), *self.witness.reasons()])]

    def notes(self) -> list[Block]:
        if not (nodes := self.overlooked):
            return []
        verb, pronoun = ("are", "them") if nodes[1:] else ("is", "it")
        marked = f" {verb} marked in the graph as observed or adjusted for, but not given here."
        outcome = "not be" if self.separated else "be"
        return [
            Sentence(
                names(nodes, 8)
                + f"{marked} Given {pronoun}, the independence would {outcome} implied."
            )
        ]

    def blocks(self) -> list[Block]:
        return lead(self.headline() + " ", self.explanation()) + self.notes()

    def evidence(self) -> dict[str, Any]:
        return {
            "separated": self.separated,
            "witness": self.witness.to_dict() if self.witness else None,
            "blocking": self.blocking.to_dict() if self.blocking else None,
            **({"marked_but_not_given": self.overlooked} if self.overlooked else {}),
        }


def check_graph(g: GraphLike, claim: ClaimLike) -> GraphVerdict:
    graph = as_graph(g)
    claim = as_claim(claim).on(graph)
    return GraphVerdict(roles.separated(graph, *claim.parts) != claim.negated, claim, graph)
