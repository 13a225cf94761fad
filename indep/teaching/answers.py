"""Every answer that a page can be asked for, worked out beforehand.

The page then only looks answers up. Evidence is a number whose bit k says whether the k-th
observable node is observed. Most answers recur, so the tables hold their numbers in a list.
"""

from collections.abc import Hashable, Sequence
from functools import cache
from itertools import combinations
from typing import Any

from indep.core.claim import Claim
from indep.core.graph import Graph, Node
from indep.core.progress import track
from indep.figures.scene import Region, Scene
from indep.figures.views.separation import show_trails
from indep.structure.separation import reachable
from indep.structure.verdict import GraphVerdict, check_graph
from indep.teaching.layers import Layers
from indep.teaching.typeset import Typesetter, blocks_html, phrase_html


def question_count(asked: Sequence[Node], observable: Sequence[Node]) -> int:
    """How many verdicts a page holds.

    >>> question_count("ABCD", "ABCD")
    24
    """
    return sum(
        1 << len(observable) - (x in observable) - (y in observable)
        for x, y in combinations(asked, 2)
    )


class Answers:
    """The tables of a page. They fill `layers` with what their figures need."""

    def __init__(self, layers: Layers, asked: Sequence[Node], observable: Sequence[Node]):
        self.graph: Graph = layers.graph
        self.layers, self.asked = layers, asked
        self.evidence: list[tuple[Node, ...]] = [()]
        for node in observable:
            self.evidence += [(*given, node) for given in self.evidence]
        self._typesetter, self._html = Typesetter(self.graph), cache(phrase_html)

    def reaches(self) -> dict[str, Any]:
        """`table[x][evidence]` is the place in `list` of what x reaches."""
        graph, found = self.graph, dict[frozenset[Node], int]()
        table = {
            graph._wiring.number[x]: [
                None if x in z else found.setdefault(reachable(graph, [x], given=[*z]), len(found))
                for z in self.evidence
            ]
            for x in self.asked
        }
        return {"table": table, "list": [self._reach(graph.ordered(nodes)) for nodes in found]}

    def _reach(self, nodes: list[Node]) -> dict[str, Any]:
        return {
            "nodes": [self.graph._wiring.number[node] for node in nodes],
            "layers": self.layers.of(Scene(self.graph, regions=[Region(nodes, "reached")])),
        }

    def verdicts(self) -> dict[str, Any]:
        """`table["x,y"][evidence]` is the place in `list` of the verdict, for x before y."""
        number, pairs = self.graph._wiring.number, list(combinations(self.asked, 2))
        table: dict[str, list[int | None]] = {}
        answers: list[dict[str, Any]] = []
        for x, y in track(pairs, "pairs of nodes", len(pairs)):
            row = table[f"{number[x]},{number[y]}"] = [None] * len(self.evidence)
            places: dict[Hashable, int] = {}
            for evidence, given in enumerate(self.evidence):
                if x not in given and y not in given:
                    verdict = check_graph(self.graph, Claim.trusted(((x,), (y,), given)))
                    row[evidence] = places.setdefault(_reason(verdict), len(answers))
                    if row[evidence] == len(answers):
                        answers.append(self._answer(verdict))
        return {"table": table, "list": answers}

    def _answer(self, verdict: GraphVerdict) -> dict[str, Any]:
        scene = Scene(self.graph)
        if (blocking := verdict.blocking) is not None:
            show_trails(scene, blocking.trails, blocking.blockers)
        elif verdict.witness is not None:
            show_trails(scene, [verdict.witness])
        return {
            "holds": verdict.holds,
            "finding": verdict.headline().removeprefix(verdict.claim.text(12)),
            "why": blocks_html(self._typesetter.blocks(verdict.explanation()), self._html),
            "layers": self.layers.of(scene),
        }


def _reason(verdict: GraphVerdict) -> Hashable:
    """All that a verdict's words and figure depend on, which is cheaper to compare than they."""
    if (blocking := verdict.blocking) is None:
        assert verdict.witness is not None
        return verdict.witness.ports, verdict.witness.junctions
    trails = tuple((trail.ports, trail.junctions) for trail in blocking.trails)
    return trails, blocking.blockers, blocking.every_trail, blocking.complete
