"""The fewest nodes to add and to drop, to make a set valid."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, islice
from typing import Any

from indep.adjustment.admissible import Admissible
from indep.adjustment.effect import Effect
from indep.adjustment.impasse import Impasse
from indep.core.blocks import Block, Sentence, lead
from indep.core.graph import Node
from indep.core.phrases import Phrase, braced, join, names
from indep.core.results import Result
from indep.structure.roles import most_of

# Each choice of nodes to drop costs a search. Only so many are tried, over so many edges in all.
EDGES_SEARCHED = 200_000
MOST_CHOICES = 1024


@dataclass(frozen=True, repr=False)
class Repair(Result):
    """`add` and `drop` turn `given` into `nodes`, which is valid, or None where no set is.

    It is the `smallest` such change, unless there were too many ways to drop colliders to try.
    """

    effect: Effect
    given: tuple[Node, ...]
    nodes: frozenset[Node] | None
    smallest: bool = True

    @property
    def add(self) -> frozenset[Node]:
        return (self.nodes or frozenset()).difference(self.given)

    @property
    def drop(self) -> frozenset[Node]:
        return frozenset() if self.nodes is None else frozenset(self.given) - self.nodes

    @property
    def impasse(self) -> Impasse | None:
        return Impasse(Admissible(self.effect)) if self.nodes is None else None

    def changes(self) -> Phrase:
        """`add A and drop B`."""
        parts = (("add ", self.add), ("drop ", self.drop))
        ordered = self.effect.graph.ordered
        return join(" and ", (verb + names(ordered(list(of)), 12) for verb, of in parts if of))

    def blocks(self) -> list[Block]:
        if self.nodes is None:
            return lead("No set works. ", Impasse(Admissible(self.effect)).blocks())
        if not self.changes():
            return [Sentence("It is valid as it is.")]
        nodes = self.effect.graph.ordered(list(self.nodes))
        then = "adjust for " + braced(nodes) if nodes else "no adjustment is needed"
        opening = "The smallest repair is to " if self.smallest else "One repair is to "
        return [Sentence(opening + self.changes() + ": " + then + ".")]

    def to_dict(self) -> dict[str, Any]:
        ordered = self.effect.graph.ordered
        return {
            "nodes": None if self.nodes is None else ordered(list(self.nodes)),
            "add": ordered(list(self.add)),
            "drop": ordered(list(self.drop)),
            "smallest": self.smallest,
            "impasse": impasse.to_dict() if (impasse := self.impasse) else None,
        }


def find_repair(effect: Effect, given: tuple[Node, ...]) -> Repair:
    """Forbidden nodes must go, and anterior ones do no harm: only the rest are a choice."""
    if effect.identified_by(given):
        return Repair(effect, given, frozenset(given))
    every = Admissible(effect)
    if every.minimal() is None:
        return Repair(effect, given, None)
    allowed = [node for node in given if node not in effect.forbidden]
    sure = [node for node in allowed if node in every.anterior]
    doubtful = [node for node in allowed if node not in every.anterior]

    def keeping(nodes: list[Node]) -> frozenset[Node] | None:
        found = Admissible(effect, (*sure, *nodes)).smallest()
        return None if found is None else frozenset(found)

    def cost(nodes: frozenset[Node]) -> int:
        return len(nodes.symmetric_difference(allowed))

    def choices() -> Iterator[tuple[Node, ...]]:
        for count in range(len(doubtful) + 1):
            for dropped in combinations(doubtful, count):
                if count >= cost(best):
                    return
                yield dropped

    most = min(MOST_CHOICES, 1 + EDGES_SEARCHED // (1 + effect.back_door.edge_count))
    kept = most_of(doubtful, every.allows) if len(doubtful) <= most else doubtful
    starts = map(keeping, [kept, []] if kept else [[]])
    best = min((nodes for nodes in starts if nodes is not None), key=cost)
    left = choices() if doubtful else iter(())
    for dropped in islice(left, most):
        found = keeping([node for node in doubtful if node not in dropped])
        if found is not None and cost(found) < cost(best):
            best = found
    return Repair(effect, given, best, smallest=next(left, None) is None)
