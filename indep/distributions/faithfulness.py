"""Faithfulness: does a graph show every independence of a distribution?"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from math import comb
from typing import Any

from indep import limits
from indep.core import words
from indep.core.arguments import whole_number
from indep.core.blocks import Block, ClaimLine, Indent, Sentence, more
from indep.core.claim import Claim
from indep.core.distribution import Distribution
from indep.core.graph import Graph, GraphLike, as_graph
from indep.core.results import Result, decide
from indep.distributions.markov import check_property
from indep.distributions.oracle import TOLERANCE, Oracle
from indep.errors import TooLargeError
from indep.structure.separation import separated

SHOWN_CLAIMS = 20


@dataclass(frozen=True, repr=False)
class Faithfulness(Result):
    """`missed` are the independences that hold though the graph does not imply them.

    `checked` claims were measured, and `unchecked` says which were not, if any. `markov` is the
    converse: whether the graph's own statements hold, or None if that is unknown.
    """

    graph: Graph
    missed: tuple[Claim, ...]
    checked: int
    unchecked: str
    markov: bool | None
    tolerance: float

    @property
    def holds(self) -> bool | None:
        return False if self.missed else None if self.unchecked else True

    def __bool__(self) -> bool:
        return decide(self.holds)

    def headline(self) -> str:
        finding = {True: "is", False: "is not", None: "may or may not be"}[self.holds]
        return f"The distribution {finding} faithful to the graph"

    def blocks(self) -> Iterator[Block]:
        tested = words.count(self.checked, "independence")
        found = words.count(len(self.missed), "holds", "hold") if self.missed else "none holds"
        yield Sentence(f"{self.headline()}.")
        yield Sentence(
            f"Of {tested} that the graph does not imply, {found} "
            f"within the tolerance {self.tolerance:g}{':' if self.missed else '.'}"
        )
        shown, rest = words.first(self.missed, SHOWN_CLAIMS)
        yield Indent([*map(ClaimLine, shown), *more(rest)])
        if self.unchecked:
            yield Sentence(self.unchecked)
        if self.markov is False:
            yield Sentence("It is not Markov to the graph, some of whose own statements fail.")
        elif self.markov and self.holds:
            yield Sentence("It is Markov to the graph too, so the graph is a perfect map.")

    def to_dict(self) -> dict[str, Any]:
        return {
            "holds": self.holds,
            "missed": [claim.to_dict() for claim in self.missed],
            "checked": self.checked,
            "unchecked": self.unchecked,
            "markov": self.markov,
            "tolerance": self.tolerance,
        }


def faithful(
    g: GraphLike,
    source: Distribution,
    *,
    max_given: int | None = None,
    tolerance: float = TOLERANCE,
) -> Faithfulness:
    """Is every independence of the distribution a separation in g? If not, which does g miss?

    Claims about two single nodes are enough, but they have 2ⁿ⁻² conditioning sets. On a large
    graph `max_given` bounds their size, and the answer can then be False or undecided.

    >>> from indep import example, example_model
    >>> [str(claim) for claim in faithful(example("xor"), example_model("xor")).missed]
    ['X ⊥ Z', 'Z ⊥ Y']
    """
    oracle = Oracle(source, tolerance, as_graph(g))
    graph = oracle.against
    others = max(len(graph.observed) - 2, 0)
    most = others if max_given is None else min(others, whole_number(max_given, "max_given"))
    _refuse_long(len(graph.observed), most)
    verdicts = oracle.verdicts(_connected(graph, most), "the test of faithfulness")
    missed = tuple(verdict.claim for verdict in verdicts if verdict.holds)
    gaps = [f"conditioning sets of more than {words.count(most, 'node')}"] if most < others else []
    if refused := sum(verdict.holds is None for verdict in verdicts):
        gaps.append(f"{words.count(refused, 'claim')} too large to measure, or lost in rounding")
    unchecked = f"Not checked: {' and '.join(gaps)}." if gaps else ""
    try:
        markov = check_property(oracle, "global").holds
    except TooLargeError:
        markov = None
    return Faithfulness(graph, missed, len(verdicts) - refused, unchecked, markov, tolerance)


def _refuse_long(nodes: int, most: int) -> None:
    total = 0
    for size in range(most + 1):
        total += comb(nodes, 2) * comb(max(nodes - 2, 0), size)
        advice = f"they fit with max_given (--max-given) at {size - 1}" if size else ""
        limits.DISTRIBUTION_CLAIMS.check(total, advice)


def _connected(graph: Graph, most: int) -> Iterator[Claim]:
    """The claims about two nodes that the graph does not imply, the simplest first."""
    for size in range(most + 1):
        for u, v in combinations(graph.observed, 2):
            others = [node for node in graph.observed if node not in (u, v)]
            for given in combinations(others, size):
                if not separated(graph, [u], [v], given=list(given)):
                    yield Claim.trusted(((u,), (v,), given))
