"""The factorization that a graph stands for, and how many numbers it takes."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Literal, overload

from indep.core import latex, words
from indep.core.graph import Graph, GraphLike, Node, as_graph
from indep.core.results import Result
from indep.errors import IndepError, TooLargeError
from indep.kernel import TAIL
from indep.structure.cliques import maximal_cliques

MAX_STEPS = 2_000_000  # counting complete subsets is #P-hard; this is a few seconds of it


@dataclass(frozen=True, repr=False)
class Factorization(Result):
    """A joint distribution as a product. Latent nodes are summed out.

    Each of `factors` is a node followed by its parents or, in an undirected graph, a clique.
    """

    graph: Graph
    factors: tuple[tuple[Node, ...], ...]

    def _product(self, names: Callable[[Iterable[Node]], str], bar: str, psi: str) -> list[str]:
        if self.graph.kind == "undirected":
            return [f"{psi.format(k)}({names(scope)})" for k, scope in enumerate(self.factors, 1)]
        return [
            f"P({names([node])}{bar * bool(parents)}{names(parents)})"
            for node, *parents in self.factors
        ]

    def _equation(self, names: Callable[[Iterable[Node]], str], signs: tuple[str, ...]) -> str:
        bar, psi, scale, total = signs
        graph = self.graph
        front = [scale] * (graph.kind == "undirected")
        front += [total % names(graph.ordered(graph.latent))] * bool(graph.latent)
        product = " ".join(front + self._product(names, bar, psi))
        return f"P({names(graph.observed)}) = {product or 1}"

    def __str__(self) -> str:
        return self._equation(words.names, (" | ", "ψ{}", "(1/Z)", "Σ[%s]"))

    def to_latex(self) -> str:
        """The equation for math mode."""
        return self._equation(
            latex.names, (r" \mid ", r"\psi_{{{}}}", r"\frac{1}{Z}", r"\sum_{%s}")
        )

    def _repr_latex_(self) -> str:
        return f"${self.to_latex()}$"

    def to_dict(self) -> dict[str, Any]:
        factors = [list(scope) for scope in self.factors]
        return {"factors": factors, "text": str(self), "latex": self.to_latex()}


def factorization(g: GraphLike) -> Factorization:
    """One table for each node of a DAG, or one potential for each maximal clique.

    >>> print(factorization("D -> G <- I -> S; G -> L"))
    P(D, G, I, S, L) = P(D) P(I) P(G | D, I) P(S | I) P(L | G)
    """
    graph = _factorizing(g, "a factorization")
    if graph.kind == "undirected":
        return Factorization(graph, maximal_cliques(graph).cliques)
    families = ((node, *graph.ordered(graph.parents([node]))) for node in graph.topological_order())
    return Factorization(graph, tuple(families))


States = int | Mapping[Node, int] | None


@overload
def parameter_count(
    g: GraphLike, states: States = ..., *, per_node: Literal[False] = ...
) -> int: ...
@overload
def parameter_count(
    g: GraphLike, states: States = ..., *, per_node: Literal[True]
) -> dict[Node, int]: ...
def parameter_count(
    g: GraphLike, states: States = None, *, per_node: bool = False
) -> int | dict[Node, int]:
    """The free parameters of a discrete model on `g`, in all or for each node.

    `states` is one number or a number for each node; a model brings its own. In an undirected
    graph each complete subset counts toward its last node. Latent nodes count like the others.

    >>> parameter_count("X -> Y", 2)
    3
    >>> parameter_count("A -- B -- C -- D -- A", 2)
    8
    """
    graph = _factorizing(g, "a parameter count")
    sizes = _sizes(graph, getattr(g, "states", None) if states is None else states)
    if graph.kind == "undirected":
        counts = dict(zip(graph.nodes, _complete_subsets(graph, list(sizes.values())), strict=True))
    else:
        counts = {
            node: (size - 1) * math.prod(sizes[parent] for parent in graph.parents([node]))
            for node, size in sizes.items()
        }
    return counts if per_node else sum(counts.values())


def _factorizing(g: GraphLike, notion: str) -> Graph:
    graph = as_graph(g)._member
    if graph.kind == "admg":
        raise IndepError(
            f"{notion} is not defined for a graph with <-> edges; "
            "write each as a latent parent, as in A <- U -> B; U [latent]"
        )
    return graph


def _sizes(graph: Graph, states: Any) -> dict[Node, int]:
    if states is None:
        raise IndepError("give the number of states, for all nodes or for each")
    if isinstance(states, Mapping):
        graph.ordered(list(states))
        if missing := [node for node in graph.nodes if node not in states]:
            raise IndepError(f"no number of states is given for {words.names(missing, 8)}")
    sizes = {}
    for node in graph.nodes:
        size = states[node] if isinstance(states, Mapping) else states
        size = len(size) if isinstance(size, list | tuple) and isinstance(states, Mapping) else size
        if not isinstance(size, Integral) or int(size) < 1:
            raise IndepError(f"{words.name(node)} needs a whole number of states, not {size!r}")
        sizes[node] = int(size)
    return sizes


def _complete_subsets(graph: Graph, sizes: list[int]) -> list[int]:
    """For each node, Σ Π (k - 1) over the complete subsets that end in it.

    A pivot that is free to be in or out multiplies the count, so one large clique is one branch.
    """
    around = [set(graph._wiring.linked(node, TAIL, TAIL)) for node in range(len(sizes))]
    counts = []
    steps_left = MAX_STEPS + 20 * (len(sizes) + graph._wiring.edge_count)
    for node, size in enumerate(sizes):
        total = 0
        stack = [(size - 1, {other for other in around[node] if other < node})]
        while stack:
            weight, candidates = stack.pop()
            if (steps_left := steps_left - 1) < 0:
                raise TooLargeError("the graph has too many complete subsets to count")
            if not candidates:
                total += weight
                continue
            pivot = max(candidates, key=lambda other: len(around[other] & candidates))
            stack.append((weight * sizes[pivot], candidates & around[pivot]))
            for other in candidates - around[pivot] - {pivot}:
                candidates.remove(other)
                stack.append((weight * (sizes[other] - 1), candidates & around[other]))
        counts.append(total)
    return counts
