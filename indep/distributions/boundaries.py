"""Markov boundaries and minimal I-maps, read off the numbers of a distribution.

Both are found by dropping one candidate at a time while what is left still suffices. With zeros
in the distribution, two candidates may each make the other needless (X = Y = Z), so that dropping
both is wrong and the answer is not unique.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from indep.core import words
from indep.core.blocks import Block, Indent, Sentence
from indep.core.claim import Claim
from indep.core.distribution import Distribution
from indep.core.graph import Graph, Node, Nodes
from indep.core.phrases import Phrase, braced, join, name, names
from indep.core.progress import track
from indep.core.results import Result, all_hold
from indep.distributions.neighborhoods import Neighborhoods
from indep.distributions.oracle import TOLERANCE, Oracle
from indep.distributions.verdict import DistributionVerdict
from indep.errors import IndepError, TooLargeError
from indep.models import Gaussian
from indep.models.variables import chosen
from indep.structure.separators import separators

MANY = 8  # neighbours, past which those that are clearly needed are first found a cheaper way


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

    def blocks(self) -> list[Block]:
        found = Phrase("Markov boundary of ", names(self.x), " is ", braced(self.members), ".")
        if self.unique:
            return [Sentence("The " + found + " It is unique.")]
        others = join(" or ", map(braced, self.alternatives))
        return [Sentence("One " + found + " It is not unique: " + others + " would do too.")]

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
    oracle = Oracle(source, tolerance)
    if not (asked := chosen(x, oracle.variables)):
        raise IndepError("a Markov boundary needs a variable to be the boundary of")
    place = {node: k for k, node in enumerate(oracle.varying)}
    if not (varying := tuple(node for node in asked if node in place)):
        return Boundary(oracle.graph, tuple(asked), (), ())
    tables = Neighborhoods(oracle.graph, oracle.varying)
    return Boundary(
        oracle.graph, tuple(asked), *_boundaries(oracle, varying, tables, place.__getitem__)
    )


def _boundaries(
    oracle: Oracle, x: tuple[Node, ...], tables: Neighborhoods, place: Callable[[Node], int]
) -> tuple[tuple[Node, ...], tuple[tuple[Node, ...], ...]]:
    """A boundary among the variables that are left in `tables`, and some other ones."""

    def independent(node: Node, given: Iterable[Node]) -> bool:
        return oracle.independent(Claim.trusted((x, (node,), tuple(given))))

    def rest(*dropped: Node) -> list[Node]:
        """All the other variables, as far as they matter."""
        return sorted(tables.near(*x, *dropped), key=place)

    def needless(node: Node, kept: list[Node]) -> bool:
        try:
            return independent(node, (other for other in kept if other != node))
        except TooLargeError:
            # Given all the rest, little is left to sum out. A node needed then is always needed.
            if independent(node, rest(node)):
                raise
            return False

    def clearly_needed(kept: list[Node]) -> set[Node]:
        """Without zeros, a node that matters given all the rest is in every blanket."""
        if not oracle.no_zeros or len(kept) <= MANY:
            return set()
        clear = oracle.screen([*x, *kept])
        found = {node for node in kept if any(clear(node, each) for each in x)}
        for node in kept:
            near = () if node in found else sorted(tables.near(node), key=place)
            if 0 < len(near) < len(kept):  # so it is cheaper to ask from the node's side
                ends = tuple(each for each in near if each in x)
                claim = Claim.trusted(((node,), ends, tuple(v for v in near if v not in x)))
                with suppress(TooLargeError):
                    found.update(() if oracle.independent(claim) else [node])
        return found

    def shrunk(blanket: list[Node]) -> tuple[Node, ...]:
        # One pass is enough, since a set that holds a blanket is a blanket.
        kept = list(oracle.requisite(x, blanket))
        needed = clearly_needed(kept)
        for node in kept[::-1]:
            if node not in needed and needless(node, kept):
                kept.remove(node)
        return tuple(kept)

    members = shrunk(rest())
    if oracle.no_zeros:
        return members, ()
    # Another boundary leaves out some member, which all the other candidates then make needless.
    others = (shrunk(rest(node)) for node in members if independent(node, rest(node)))
    return members, tuple(dict.fromkeys(others))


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

    def blocks(self) -> Iterator[Block]:
        kind = Phrase("undirected I-map")
        if self.order is not None:
            kind = "I-map for the order " + names(self.order, 12)
        yield Sentence(f"{'The' if self.unique else 'One'} minimal " + kind + ":")
        linked = {node for u, _, v in self.graph.edges for node in (u, v)}
        alone = (name(node) for node in self.graph.nodes if node not in linked)
        edges = (Phrase(name(u), f" {mark} ", name(v)) for u, mark, v in self.graph.edges)
        yield Indent([Sentence(join("; ", [*alone, *edges]))])
        if self.unique:
            yield Sentence("It is unique.")
            return
        ends = join(" and ", map(name, self.replaceable[0]))
        yield Sentence("It is not unique: another one does without the edge between " + ends + ".")
        if self.order is None:
            yield Sentence(
                "Joining only the pairs that are dependent given the rest is no I-map here."
            )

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

    A node's parents are its Markov boundary among the nodes before it. Fixed and selected
    variables are held constant, and left out.

    >>> from indep import example_model
    >>> print(minimal_imap(example_model("coins"), ["Toss1", "Toss2", "Coin"]).graph)
    Toss1 -> Toss2; Toss1 -> Coin; Toss2 -> Coin
    """
    oracle = Oracle(source, tolerance)
    tables = Neighborhoods(oracle.graph, oracle.varying)
    if order is None:
        return _undirected(oracle, tables)
    varying = set(oracle.varying)
    nodes = [node for node in chosen(order, oracle.variables) if node in varying]
    place = {node: k for k, node in enumerate(nodes)}
    if missing := [node for node in oracle.varying if node not in place]:
        raise IndepError(f"the order leaves out {words.names(missing, 8)}")
    edges, replaceable = [], []
    for node in track(nodes[::-1], "nodes", len(nodes)):
        parents, others = _boundaries(oracle, (node,), tables, place.__getitem__)
        edges += [(parent, node) for parent in parents[::-1]]
        replaceable += [(p, node) for p in parents[::-1] if any(p not in each for each in others)]
        tables.sum_out(node)
    return MinimalIMap(Graph(edges[::-1], nodes=nodes), tuple(nodes), tuple(replaceable[::-1]))


def _undirected(oracle: Oracle, tables: Neighborhoods) -> MinimalIMap:
    """Start from a graph that is known to be an I-map, and remove each edge that it can spare."""
    nodes = oracle.varying
    place = {node: k for k, node in enumerate(nodes)}.__getitem__
    pairs = [
        (u, v) for u in nodes for v in sorted(tables.near(u), key=place) if place(u) < place(v)
    ]

    def given_the_rest(pair: tuple[Node, Node]) -> Claim:
        """On just the others that matter. Without zeros, the neighbours of either end will do."""
        u, v = sorted(pair, key=tables.degree)
        near = tables.near(u) - {v} if oracle.no_zeros else tables.near(u, v)
        return Claim.trusted(((u,), (v,), tuple(sorted(near, key=place))))

    # An edge between two nodes that are dependent given the rest is in every I-map.
    clear = oracle.screen(nodes if len(pairs) > MANY * len(nodes) else [])
    unclear = (pair for pair in track(pairs, "pairs", len(pairs)) if not clear(*pair))
    claims = ((pair, given_the_rest(pair)) for pair in unclear)
    doubtful = {pair: claim for pair, claim in claims if oracle.independent(claim)}

    def without(gone: Iterable[tuple[Node, Node]]) -> Graph:
        left = set(pairs).difference(gone)
        return Graph([(u, "--", v) for u, v in pairs if (u, v) in left], nodes=nodes)

    # Only in a Gaussian can a gap within the tolerance hide a large one.
    verdicts: Iterable[DistributionVerdict] = map(oracle.verdict, doubtful.values())
    robust = not isinstance(oracle.source, Gaussian) or all(each.robust for each in verdicts)
    if not doubtful or (robust and oracle.positive(nodes)):
        return MinimalIMap(without(doubtful), None, ())
    removed: list[tuple[Node, Node]] = []
    for u, v in track(reversed(doubtful), "edges", len(doubtful)):
        # The new separations all follow from the old ones and those of u from v.
        new = (
            Claim([u], [v], given) for given in separators(without([*removed, (u, v)]), [u], [v])
        )
        verdicts = oracle.verdicts(new, "removing an edge")
        if all_hold(verdict.holds for verdict in verdicts) is None:
            oracle.decided(next(each.claim for each in verdicts if each.holds is None))  # raises
        if all(verdict.holds for verdict in verdicts):
            removed.append((u, v))
    return MinimalIMap(
        without(removed), None, tuple(pair for pair in doubtful if pair not in removed)
    )
