"""Repair: the change to a claim's conditioning set that makes the graph imply it."""

from dataclasses import dataclass
from typing import Any

from indep.core.blocks import Block, Sentence, lead
from indep.core.claim import Claim
from indep.core.graph import Graph, Node
from indep.core.phrases import Phrase, join, names
from indep.core.results import Result
from indep.errors import IndepError
from indep.structure import roles
from indep.structure.separators import Constraints


@dataclass(frozen=True, repr=False)
class Repair(Result):
    """`add` and `drop` turn `original` into `claim`, which holds; no part of them would do.

    `claim` is None where no conditioning set works.
    """

    graph: Graph
    original: Claim
    claim: Claim | None
    add: frozenset[Node] = frozenset()
    drop: frozenset[Node] = frozenset()

    def _in_order(self) -> tuple[list[Node], list[Node]]:
        return self.graph.ordered(self.add), self.graph.ordered(self.drop)

    def _why_none(self) -> list[Block]:
        x, y, _ = map(list, self.original.parts)
        return Constraints.of(self.graph, x, y, (), ()).why_none()

    def changes(self) -> Phrase:
        """`add I and drop L`."""
        changes = zip(("add ", "drop "), self._in_order(), strict=True)
        return join(" and ", (verb + names(of) for verb, of in changes if of))

    def blocks(self) -> list[Block]:
        if self.claim is None:
            return lead("No conditioning set makes it hold. ", self._why_none())
        if not self.add and not self.drop:
            return [Sentence("It holds as it is.")]
        return [Sentence("To make it hold, " + self.changes() + ": " + self.claim.phrase())]

    def to_dict(self) -> dict[str, Any]:
        add, drop = self._in_order()
        return {
            "claim": self.claim.to_dict() if self.claim else None,
            "add": add,
            "drop": drop,
            "reason": str(self),
        }


def find_repair(graph: Graph, claim: Claim) -> Repair:
    """The smaller of two repairs: keeping as much of `given` as possible, and only dropping."""
    if claim.negated:
        raise IndepError("only a claim of independence can be repaired, not a negated one")
    x, y, given = map(list, claim.parts)
    best = _keeping_most(graph, x, y, given, graph.latent - claim.given)
    if best is None:
        return Repair(graph, claim, None)
    if not best <= claim.given and len(best ^ claim.given) > 1:
        dropping = _keeping_most(graph, x, y, given, frozenset(graph.nodes) - claim.given)
        if dropping is not None and len(dropping ^ claim.given) < len(best ^ claim.given):
            best = dropping
    add, drop = best - claim.given, claim.given - best
    repaired = Claim(x, y, [node for node in given if node in best] + graph.ordered(add))
    return Repair(graph, claim, repaired, add, drop)


def _keeping_most(
    graph: Graph, x: list[Node], y: list[Node], given: list[Node], barred: frozenset[Node]
) -> frozenset[Node] | None:
    """A separator that no further node of `given` could be in, with nothing needless added."""
    if roles.separator(graph, x, y, [], barred) is None:
        return None
    kept = roles.most_of(given, lambda part: roles.separator(graph, x, y, part, barred) is not None)
    return frozenset(roles.separator(graph, x, y, kept, barred) or ())
