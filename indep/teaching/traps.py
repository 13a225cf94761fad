"""Questions of separation, sorted by the mistake that each one invites."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations, islice
from random import Random

from indep.core.claim import Claim
from indep.core.graph import Graph, Node
from indep.core.phrases import Phrase, name, names
from indep.kernel import TAIL
from indep.structure.blocking import FEW_TRAILS
from indep.structure.separation import separated
from indep.structure.trails import Trail, trails
from indep.structure.verdict import GraphVerdict, check_graph
from indep.teaching.levels import Level, Trap

DRAWS = 400


@dataclass(frozen=True)
class Candidate:
    """A claim that might go on a sheet."""

    verdict: GraphVerdict

    @property
    def pair(self) -> frozenset[Node]:
        return self.verdict.claim.x | self.verdict.claim.y

    @cached_property
    def trails(self) -> tuple[Trail, ...]:
        """The shortest trails: all of them, if they are few."""
        x, y, given = self.verdict.question.sets
        return tuple(islice(trails(self.verdict.graph, x, y, given=given), FEW_TRAILS + 1))

    @property
    def length(self) -> int:
        """The edges of the active trail, or else of the shortest."""
        deciding = self.verdict.witness or next(iter(self.trails), None)
        return len(deciding.edges) if deciding else 0

    @cached_property
    def trap(self) -> Trap | None:
        return next((trap for trap, _ in self._traps()), None)

    @property
    def warning(self) -> Phrase:
        """The trap in a sentence, for the solution."""
        return next((sentence for _, sentence in self._traps()), Phrase())

    def _traps(self) -> Iterator[tuple[Trap, Phrase]]:
        graph, witness = self.verdict.graph, self.verdict.witness
        question = self.verdict.question
        x, y, given = question.sets
        if witness is None:
            assert self.verdict.blocking is not None
            junctions = (
                junction for trail in self.verdict.blocking.trails for junction in trail.junctions
            )
            for j in (j for j in junctions if j.kind == "collider" and j.open):
                sentence = "is open, but one blocked node is enough to block a trail."
                yield "blocked elsewhere", "the collider " + name(j.node) + f" {sentence}"
            return

        def decides(nodes: frozenset[Node]) -> bool:
            return separated(graph, x, y, given=[z for z in given if z not in nodes])

        for j in witness.junctions:
            if j.descent and decides(frozenset(question.wiring.lineage([j.node], TAIL))):
                below = name(j.opened_by)
                yield (
                    "descendant",
                    name(j.node) + " is not observed, but its descendant " + below + " is.",
                )
        if len(self.trails[0].edges) < len(witness.edges):
            shorter = self.trails[0].line().phrase
            yield "second trail", shorter + " is blocked, but one active trail is enough."
        for j in witness.junctions:
            if j.observed and decides(frozenset([j.node])):
                pair = names(x) + " and " + names(y)
                until = " are separated until " + name(j.node) + " is observed."
                yield "opening evidence", "evidence can open a trail; " + pair + until


def candidates(graph: Graph, level: Level, random: Random) -> list[Candidate]:
    """Distinct claims about nodes that are not adjacent, in random order."""
    pairs = [(x, y) for x, y in combinations(graph.observed, 2) if y not in graph.neighbors([x])]

    @cache
    def bearing_on(x: Node, y: Node) -> list[Node]:
        """The nodes worth observing: those on a short trail or just below one."""
        near = {node for trail in islice(trails(graph, [x], [y]), 3) for node in trail.nodes[1:-1]}
        near |= graph._oriented.children(near)
        return graph.ordered((near or set(graph.nodes)).intersection(graph.observed) - {x, y})

    claims: dict[Claim, None] = {}
    for x, y in random.choices(pairs, k=DRAWS) if pairs else ():
        nodes = bearing_on(x, y)
        size = min(random.randrange(level.given.stop), len(nodes))
        given = tuple(graph.ordered(random.sample(nodes, size)))
        claims[Claim.trusted(((x,), (y,), given))] = None
    return [Candidate(check_graph(graph, claim)) for claim in claims]
