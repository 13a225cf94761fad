"""Markov boundaries and minimal I-maps, read off the numbers of a distribution.

Both are found by dropping one candidate at a time while what is left still suffices. With zeros
in the distribution, two candidates may each make the other needless (X = Y = Z), so that dropping
both is wrong and the answer is not unique.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from indep.core import words
from indep.core.claim import Claim
from indep.core.graph import Graph, Node, Nodes
from indep.core.progress import track
from indep.core.results import Result, all_hold
from indep.distributions.claims import TOLERANCE, Distribution, Examiner
from indep.errors import IndepError, TooLargeError
from indep.models.variables import chosen
from indep.structure.moral import moral_graph
from indep.structure.separators import separators


@dataclass(frozen=True, repr=False)
class Boundary(Result):
    """A minimal set that makes x independent of the other candidates. Iterate for its nodes.

    `alternatives` holds other such sets, at least one if there is any. `graph` is the model's.
    """

    graph: Graph | None
    x: tuple[Node, ...]
    members: tuple[Node, ...]
    alternatives: tuple[tuple[Node, ...], ...]

    @property
    def nodes(self) -> frozenset[Node]:
        return frozenset(self.members)

    @property
    def unique(self) -> bool:
        return not self.alternatives

    def __iter__(self) -> Iterator[Node]:
        return iter(self.members)

    def __len__(self) -> int:
        return len(self.members)

    def __str__(self) -> str:
        found = f"Markov boundary of {words.names(self.x)} is {words.braced(self.members)}."
        if self.unique:
            return f"The {found} It is unique."
        others = " or ".join(map(words.braced, self.alternatives))
        return f"One {found} It is not unique: {others} would do too."

    def to_dict(self) -> dict[str, Any]:
        return {
            "x": list(self.x),
            "boundary": list(self.members),
            "unique": self.unique,
            "alternatives": list(map(list, self.alternatives)),
        }


def markov_boundary(source: Distribution, x: Nodes, *, tolerance: float = TOLERANCE) -> Boundary:
    """A minimal set of variables that makes x independent of all the others, in the numbers.

    It can be smaller than the blanket in a model's graph. The cost is a few claims for each member
    of that blanket, or for each variable of a joint table.

    >>> from indep import example_model
    >>> print(markov_boundary(example_model("pairwise_not_local"), "X"))
    One Markov boundary of X is {Y}. It is not unique: {Z} would do too.
    """
    examiner = Examiner(source, tolerance)
    asked = tuple(chosen(x, examiner.variables))
    if not asked:
        raise IndepError("a Markov boundary needs a variable to be the boundary of")
    return _boundary(examiner, asked, [node for node in examiner.variables if node not in asked])


def _boundary(examiner: Examiner, x: tuple[Node, ...], candidates: list[Node]) -> Boundary:
    def needless(node: Node, among: Iterable[Node]) -> bool:
        rest = tuple(other for other in among if other != node)
        try:
            return bool(examiner.verdict(Claim.trusted((x, (node,), rest))).holds)
        except TooLargeError:
            # Given all the rest, little is left to sum out. A node needed then is always needed.
            if among is candidates or needless(node, candidates):
                raise
            return False

    def shrunk(blanket: list[Node]) -> tuple[Node, ...]:
        # One pass is enough, since a set that holds a blanket is a blanket.
        kept = list(examiner.requisite(x, blanket))
        for node in kept[::-1]:
            if needless(node, kept):
                kept.remove(node)
        return tuple(kept)

    members = shrunk(candidates)
    # Another boundary leaves out some member, which all the other candidates then make needless.
    others = (
        shrunk([other for other in candidates if other != node])
        for node in members
        if needless(node, candidates)
    )
    return Boundary(examiner.graph, x, members, tuple(dict.fromkeys(others)))


@dataclass(frozen=True, repr=False)
class MinimalIMap(Result):
    """A `graph` whose statements all hold, and that loses this if any edge is removed.

    `order` is that of a DAG, or None. Some other minimal I-map lacks each `replaceable` edge.
    """

    graph: Graph
    order: tuple[Node, ...] | None
    replaceable: tuple[tuple[Node, Node], ...]

    @property
    def unique(self) -> bool:
        return not self.replaceable

    def __str__(self) -> str:
        kind = (
            "undirected I-map"
            if self.order is None
            else f"I-map for the order {words.names(self.order, 12)}"
        )
        lines = [f"{'The' if self.unique else 'One'} minimal {kind}:", f"  {self.graph}"]
        if self.unique:
            return "\n".join([*lines, "It is unique."])
        u, v = map(words.name, self.replaceable[0])
        lines.append(f"It is not unique: another one does without the edge between {u} and {v}.")
        if self.order is None:
            lines.append(
                "Joining only the pairs that are dependent given the rest is no I-map here."
            )
        return "\n".join(lines)

    def to_dict(self) -> dict[str, Any]:
        return {
            "graph": self.graph.to_dict(),
            "order": None if self.order is None else list(self.order),
            "unique": self.unique,
            "replaceable": list(map(list, self.replaceable)),
        }


def minimal_imap(
    source: Distribution, order: Iterable[Node] | None = None, *, tolerance: float = TOLERANCE
) -> MinimalIMap:
    """A minimal I-map of the distribution: undirected, or the DAG for an `order` of its variables.

    A node's parents are its Markov boundary among the nodes before it.

    >>> from indep import example_model
    >>> print(minimal_imap(example_model("coins"), ["Toss1", "Toss2", "Coin"]).graph)
    Toss1 -> Toss2; Toss1 -> Coin; Toss2 -> Coin
    """
    examiner = Examiner(source, tolerance)
    if order is None:
        return _undirected(examiner)
    nodes = chosen(order, examiner.variables)
    if missing := [node for node in examiner.variables if node not in nodes]:
        raise IndepError(f"the order leaves out {words.names(missing, 8)}")
    edges, replaceable = [], []
    for place, node in track(enumerate(nodes), "nodes", len(nodes)):
        parents = _boundary(examiner, (node,), nodes[:place])
        edges += [(parent, node) for parent in parents]
        replaceable += [
            (p, node) for p in parents if any(p not in other for other in parents.alternatives)
        ]
    return MinimalIMap(Graph(edges, nodes=nodes), tuple(nodes), tuple(replaceable))


def _undirected(examiner: Examiner) -> MinimalIMap:
    """Start from a graph that is known to be an I-map, and remove each edge that it can spare."""
    nodes = list(examiner.variables)
    known = examiner.graph
    pairs = (
        [(u, v) for u, _, v in moral_graph(known).edges] if known else list(combinations(nodes, 2))
    )
    # An edge between two nodes that are dependent given the rest is in every I-map.
    given_the_rest = {
        (u, v): examiner.verdict(Claim([u], [v], [node for node in nodes if node not in (u, v)]))
        for u, v in track(pairs, "pairs", len(pairs))
    }
    doubtful = [pair for pair in pairs if given_the_rest[pair].holds]

    def without(gone: Iterable[tuple[Node, Node]]) -> Graph:
        left = set(pairs).difference(gone)
        return Graph([(u, "--", v) for u, v in pairs if (u, v) in left], nodes=nodes)

    if all(given_the_rest[pair].exact for pair in doubtful) and examiner.positive(nodes):
        return MinimalIMap(without(doubtful), None, ())
    removed: list[tuple[Node, Node]] = []
    for u, v in track(doubtful[::-1], "edges", len(doubtful)):
        # The new separations all follow from the old ones and those of u from v.
        claims = (
            Claim([u], [v], given) for given in separators(without([*removed, (u, v)]), [u], [v])
        )
        spare = all_hold(verdict.holds for verdict in examiner.verdicts(claims, "removing an edge"))
        if spare is None:
            raise TooLargeError(
                f"the claims about the edge between {words.names([u, v])} are too large"
            )
        if spare:
            removed.append((u, v))
    return MinimalIMap(
        without(removed), None, tuple(pair for pair in doubtful if pair not in removed)
    )
