"""Markov equivalence classes: DAGs with one skeleton and the same v-structures."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any

from indep import limits
from indep.core import kinds, words
from indep.core.arguments import as_seed, whole_number
from indep.core.graph import Graph, GraphLike, Node, as_graph
from indep.core.progress import track
from indep.core.results import Listing
from indep.structure.chordal import to_dag
from indep.structure.clique_picking import CliquePicking
from indep.structure.orient import orient


def v_structures(g: GraphLike) -> list[tuple[Node, Node, Node]]:
    """Each `a -> c <- b` whose a and b are not adjacent, as `(a, c, b)`. Constants are in none.

    >>> v_structures("D -> G <- I -> S; G -> L")
    [('D', 'G', 'I')]
    """
    graph = kinds.require(as_graph(g), "v_structures")
    pattern, names = graph._pattern(), graph.nodes
    fixed = set(graph._wiring.numbers(graph.fixed))
    families = [parents - fixed for parents in pattern.parents]
    ends = sum(len(of) - 1 - len(of & pattern.adjacent[a]) for of in families for a in of)
    limits.V_STRUCTURES.check(ends / 2)
    return [
        (names[a], names[child], names[b])
        for child, parents in enumerate(families)
        for a in sorted(parents)
        for b in sorted(parents - pattern.adjacent[a])
        if a < b
    ]


def cpdag(g: GraphLike) -> Graph:
    """The class of `g` as one graph: an edge keeps its arrow if all the members agree on it.

    Latent nodes count like any others; `pag` gives the class over the observed nodes.

    >>> print(cpdag("A -> B -> C <- D"))
    A -- B; B -> C; D -> C
    """
    dag = to_dag(kinds.require(as_graph(g), "cpdag"))
    pattern = dag._pattern()
    pattern.complete()
    return dag._from_pattern(pattern)


@dataclass(frozen=True, repr=False)
class EquivalentDags(Listing[Graph]):
    """The DAGs that give directions to the `--` edges of `graph`, with no new v-structure.

    Unless they are the `whole` class, known arrows have ruled out some of its members.
    """

    graph: Graph
    whole: bool = True

    key = "dags"

    def generate(self) -> Iterator[Graph]:
        # Once Meek's rules are spent, either direction of any edge left leads to a member.
        pattern = self.graph._pattern()
        untried: list[tuple[int, int, int]] = []
        while True:
            for u, v in pattern.pairs:
                if v in pattern.undirected[u]:
                    untried.append((len(pattern.oriented), v, u))
                    pattern.decide(u, v)
            yield self.graph._from_pattern(pattern)
            if not untried:
                return
            kept, u, v = untried.pop()
            pattern.undo(kept)
            pattern.decide(u, v)

    @cached_property
    def _picking(self) -> CliquePicking:
        return CliquePicking(self.graph._pattern())

    def count(self) -> int:
        """How many DAGs there are, exactly and without listing them.

        Polynomial time, but for the orders of a clique in which some arrows are known.

        >>> equivalent_dags([(u, v) for v in range(12) for u in range(v)]).count()
        479001600
        """
        return self._picking.count()

    def sample(self, n: int = 1, *, seed: int | None = 0) -> list[Graph]:
        """`n` independent draws, each DAG as likely as any other. A `seed` of None is a new one.

        >>> {dag.kind for dag in equivalent_dags("A -- B -- C").sample(5)}
        {'dag'}
        """
        n, random = whole_number(n, "the number of DAGs"), Random(as_seed(seed))
        limits.SAMPLED_EDGES.check(n * (len(self.graph.nodes) + len(self.graph.edges)))
        pattern, drawn = self.graph._pattern(), []
        for _ in track(range(n), "DAGs", n):
            for u, v in self._picking.sample(random):
                pattern.orient(u, v)
            drawn.append(self.graph._from_pattern(pattern))
            pattern.undo(0)
        return drawn

    def title(self) -> str:
        return "Markov equivalent DAGs" + ("" if self.whole else " that keep the known arrows")

    def item_data(self, item: Graph) -> Any:
        return [list(edge) for edge in item.edges]


@dataclass(frozen=True, repr=False)
class SampledDags(EquivalentDags):
    """Some draws, as a list that prints and draws itself."""

    draws: tuple[Graph, ...] = ()

    limit = None

    def generate(self) -> Iterator[Graph]:
        return iter(self.draws)

    def title(self) -> str:
        return f"{words.count(len(self.draws), 'uniform draw')} from the {super().title()}"


def equivalent_dags(g: GraphLike, known: GraphLike = ()) -> EquivalentDags:
    """The DAGs of the class of `g`, lazily and with polynomial delay; see `count` and `sample`.

    They keep the `known` arrows and, if `g` is partly directed, its own.

    >>> for dag in equivalent_dags("A -> B -> C"):
    ...     print(dag)
    A -> B; B -> C
    B -> A; B -> C
    B -> A; C -> B
    >>> print(equivalent_dags("A -> B -> C", known="B -> A"))
    Markov equivalent DAGs that keep the known arrows:
      B -> A; B -> C
      B -> A; C -> B
    """
    graph, told = kinds.require(as_graph(g), "equivalent_dags"), as_graph(known)
    whole = cpdag(graph)
    if not graph.partly_directed and not told.nodes:
        return EquivalentDags(whole)
    narrowed = orient(graph if graph.partly_directed else whole, told)
    return EquivalentDags(narrowed, narrowed == whole)
