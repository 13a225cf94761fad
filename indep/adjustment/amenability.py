"""Whether a graph that stands for many DAGs says enough about an effect to adjust for it.

A path is *possibly directed* if no arrowhead on it points back. A graph is *amenable* if each such
path from exposure to outcome starts with a *visible* arrow, one that can hide no confounder
(Perković, Textor, Kalisch and Maathuis, 2018). One member then answers for the whole class.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise
from typing import Any, Literal

from indep.core import ancestral
from indep.core.blocks import Block, Indent, Sentence, TrailLine
from indep.core.edges import identity
from indep.core.graph import Graph, Node
from indep.core.phrases import Phrase, name
from indep.errors import IndepError
from indep.kernel import HEAD, TAIL
from indep.structure.trails import SIGNS

_Step = tuple[int, int]  # the node before, where that matters, and the node


@dataclass(frozen=True)
class OpenQuestion:
    """A path along which the members of a class differ, so that no one set serves them all."""

    graph: Graph
    nodes: tuple[Node, ...]
    cause: Literal["unoriented", "invisible", "at the outcome", "reversed"]

    @property
    def marks(self) -> list[str]:
        return [self.graph._mark(u, v) for u, v in self.steps]

    @property
    def steps(self) -> list[tuple[Node, Node]]:
        return list(pairwise(self.nodes))

    def line(self) -> TrailLine:
        return TrailLine(self.nodes, [SIGNS[mark] for mark in self.marks])

    def reason(self) -> Phrase:
        first = name(self.nodes[0]) + f" {SIGNS[self.marks[0]]} " + name(self.nodes[1])
        if self.cause == "invisible":
            return "The arrow " + first + " is not visible, so a latent confounder may lie along it"
        if self.cause == "reversed":
            return Phrase("The outcome may be a cause of the exposure")
        if self.cause == "at the outcome":
            return name(self.nodes[1]) + " may be a cause of the outcome, or an effect of it"
        return "The graph leaves open whether " + first + " starts a causal or a biasing trail"

    def blocks(self) -> list[Block]:
        return [Sentence(self.reason() + ":"), Indent([self.line()])]

    def to_dict(self) -> dict[str, Any]:
        return {"nodes": list(self.nodes), "marks": self.marks, "cause": self.cause}


def with_all_marks(pag: Graph) -> Graph:
    """The whole PAG of the class, for which the criterion is proven; with no circle, a MAG."""
    nodes, written = pag.nodes, pag.edges
    shared = ancestral.marks_of(nodes, pag._member.edges).marks_of_class()
    edges = ancestral.edges_of(nodes, shared)
    if set(map(identity, edges)) == set(map(identity, written)):
        return pag
    if not any("o" in mark for _, mark, _ in written):
        return pag.with_edges(written, kind="mag")
    whole = pag.with_edges(edges, kind="pag")
    for u, mark, v in written:
        ends = zip(mark[:: len(mark) - 1], (m := whole._mark(u, v))[:: len(m) - 1], strict=True)
        if any(theirs == "o" != ours for ours, theirs in ends):
            raise IndepError(
                f"{name(u)} {mark} {name(v)} says more than the PAG's class does, and adjustment "
                "is not defined with such knowledge; ask about pag(g), or about a MAG"
            )
    return whole


def with_forced_arrows(graph: Graph) -> Graph:
    """`graph`, with a direction for each `--` edge that has the same one in all its DAGs."""
    if graph.kind == "undirected" and not graph._pattern().extend():
        raise IndepError(
            "this undirected graph is no CPDAG, as it has a cycle with no chord, so it says "
            "nothing about causes; give its edges directions"
        )
    if graph.kind != "pdag":
        return graph
    pattern = graph._pattern()
    pattern.close(range(len(graph.nodes)))
    return graph._from_pattern(pattern)


def _steps(
    graph: Graph, starts: Iterable[int], avoided: Collection[int] = ()
) -> dict[_Step, _Step]:
    """The steps of possibly directed paths from `starts`, each with the one before.

    Where arrows were added to a CPDAG, `a -- b -- c` is no such path if `c -> a`. There it is
    enough to follow `--` edges to nodes that are not adjacent to the one before the last.
    """
    linked, shields = graph._wiring.linked, graph.kind == "pdag"
    neighbours = cache(partial(_neighbours, graph))
    before = {(node, node): (node, node) for node in starts}
    queue = list(before)
    for last, node in queue:
        onward = [(child, child) for child in linked(node, TAIL, HEAD)]
        onward += (
            (node if shields else other, other)
            for other in linked(node, TAIL, TAIL)
            if last == node or not (other == last or other in neighbours(last))
        )
        for step in onward:
            if step not in before and step[1] not in avoided:
                before[step] = last, node
                queue.append(step)
    return before


def possible_descendants(graph: Graph, nodes: Sequence[Node]) -> dict[Node, Node]:
    """`nodes` and those that may descend from them, each with the one before on its path."""
    found: dict[Node, Node] = {}
    for (_, node), (_, before) in _steps(graph, graph._wiring.numbers(list(nodes))).items():
        found.setdefault(graph.nodes[node], graph.nodes[before])
    return found


def _neighbours(graph: Graph, node: int) -> set[int]:
    ends = (TAIL, HEAD)
    return {v for here in ends for there in ends for v in graph._wiring.linked(node, here, there)}


def _path_to(graph: Graph, before: dict[_Step, _Step], ends: Collection[int]) -> list[Node]:
    """The path to the first of `ends` that was reached, or [] if none was."""
    path = [step for step in before if step[1] in ends][:1]
    while path and before[path[-1]] != path[-1]:
        path.append(before[path[-1]])
    return [graph.nodes[node] for _, node in reversed(path)]


def is_visible(graph: Graph, a: int, b: int) -> bool:
    """Whether a node apart from b points at a, perhaps by way of colliders that are b's parents."""
    linked, beside = graph._wiring.linked, _neighbours(graph, b)
    parents = set(graph._wiring.numbers(graph.parents([graph.nodes[b]])))
    if a not in parents:
        return False
    colliders = [a]
    parents.remove(a)
    for node in colliders:
        spouses = linked(node, HEAD, HEAD)
        if not beside.issuperset(linked(node, HEAD, TAIL) + spouses):
            return True
        colliders += parents.intersection(spouses)
        parents.difference_update(spouses)
    return False


def open_total(graph: Graph, x: Sequence[Node], y: Sequence[Node]) -> OpenQuestion | None:
    """A possibly directed path from x to y that starts with no visible arrow."""
    wiring = graph._wiring
    exposures, outcomes = wiring.numbers(list(x)), set(wiring.numbers(list(y)))
    for node in exposures:
        starts = wiring.linked(node, TAIL, TAIL)
        if graph.kind in ("mag", "pag"):
            starts += (v for v in wiring.linked(node, TAIL, HEAD) if not is_visible(graph, node, v))
        avoided = {*exposures, *(wiring.linked(node, HEAD, TAIL) if graph.kind == "pdag" else ())}
        before = _steps(graph, (v for v in starts if v not in avoided), avoided)
        if path := _path_to(graph, before, outcomes):
            start = graph.nodes[node]
            is_arrow = graph._mark(start, path[0]) == "->"
            return OpenQuestion(graph, (start, *path), "invisible" if is_arrow else "unoriented")
    return None


def open_direct(graph: Graph, x: Sequence[Node], y: Sequence[Node]) -> OpenQuestion | None:
    """A `--` edge at y that decides what the direct effect needs, or a way from y back to x."""
    wiring = graph._wiring
    exposures, outcomes = set(wiring.numbers(list(x))), wiring.numbers(list(y))
    for node in outcomes:
        caused = not exposures.isdisjoint(wiring.linked(node, HEAD, TAIL))
        for other in wiring.linked(node, TAIL, TAIL):
            ends = graph.nodes[node], graph.nodes[other]
            if other in exposures:
                return OpenQuestion(graph, ends[::-1], "unoriented")
            if caused:
                return OpenQuestion(graph, ends, "at the outcome")
    path = _path_to(graph, _steps(graph, outcomes), exposures)
    return OpenQuestion(graph, tuple(path), "reversed") if path else None
