"""The factorization that a graph stands for, and how many numbers it takes."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any, Literal, TypeAlias, overload

from indep import limits
from indep.core import indices, kinds, words
from indep.core.arguments import resolve
from indep.core.blocks import Block, Sentence
from indep.core.graph import Graph, GraphLike, Node, as_graph
from indep.core.results import Result
from indep.errors import IndepError
from indep.kernel import TAIL
from indep.structure import roles
from indep.structure.cliques import maximal_cliques
from indep.structure.equation import Equation
from indep.structure.templates.template import TIME, askable
from indep.structure.templates.unroll import (
    Sizes,
    one_step,
    read_sizes,
    unroll,
    variables_of_copies,
)

States: TypeAlias = int | Mapping[Node, int] | None


@dataclass(frozen=True, repr=False)
class Factorization(Result):
    """A joint distribution as a product. Latent nodes are summed out.

    Each of `factors` is a node followed by its parents or, in an undirected graph, a clique. In a
    plate it stands for one at each index. If `timed`, `graph` has just the factors of time t.
    """

    graph: Graph
    factors: tuple[tuple[Node, ...], ...]
    timed: bool = False

    @cached_property
    def _equation(self) -> Equation:
        return Equation(self.graph, self.factors, self.timed)

    def blocks(self) -> list[Block]:
        return [Sentence(self._equation.phrase())]

    def to_latex(self) -> str:
        """The equation for math mode."""
        return self._equation.latex()

    def _repr_latex_(self) -> str:
        return f"${self.to_latex()}$"

    def to_dict(self) -> dict[str, Any]:
        factors = [list(scope) for scope in self.factors]
        return {"factors": factors, "text": str(self), "latex": self.to_latex()}


def factorization(g: GraphLike) -> Factorization:
    """One table for each node of a DAG, or one potential for each maximal clique.

    A fixed node has no factor, a deterministic one has a point mass, and a selected one is given.
    Plates and time give products.

    >>> print(factorization("D -> G <- I -> S; G -> L"))
    P(D, G, I, S, L) = P(D) P(I) P(G | D, I) P(S | I) P(L | G)
    >>> print(factorization("a -> w -> y; a [fixed]; y [plate=N]"))
    P(w, y | a) = P(w | a) ∏[n] P(y[n] | w)
    """
    whole = kinds.require(as_graph(g), "factorization")
    graph, timed = _factorizing(whole), whole.temporal
    if graph.kind == "undirected":
        cliques = maximal_cliques(graph).cliques
        factors = [c for c in cliques if not timed or _time(c[-1]) == 0]
    else:
        nodes = (n for n in graph.topological_order() if n not in graph.fixed)
        own = [node for node in nodes if not (timed and _time(node))]
        factors = [(node, *graph.ordered(graph.parents([node]))) for node in own]
    if timed:
        used = {node for scope in factors for node in scope}
        graph = graph.subgraph([node for node in graph.nodes if node in used or not _time(node)])
    return Factorization(graph, tuple(factors), timed)


def _factorizing(graph: Graph) -> Graph:
    """A DAG or undirected graph that has the factors."""
    if graph.temporal:
        return one_step(askable(graph))
    if graph.plates:
        askable(graph)
    if graph.deterministic:
        roles.known(graph)  # which refuses those of which no arrows say the inputs
    return graph._member


def _time(node: Node) -> int:
    return indices.split(node).time or 0


@overload
def parameter_count(
    g: GraphLike,
    states: States = ...,
    *,
    per_node: Literal[False] = ...,
    sizes: Sizes | None = ...,
    shared: bool = ...,
) -> int: ...
@overload
def parameter_count(
    g: GraphLike,
    states: States = ...,
    *,
    per_node: Literal[True],
    sizes: Sizes | None = ...,
    shared: bool = ...,
) -> dict[Node, int]: ...
def parameter_count(
    g: GraphLike,
    states: States = None,
    *,
    per_node: bool = False,
    sizes: Sizes | None = None,
    shared: bool = True,
) -> int | dict[Node, int]:
    """The free parameters of a discrete model on `g`, in all or for each node.

    `states` is one number or a number for each node; a model brings its own. In an undirected
    graph each complete subset counts toward its last node. Fixed and deterministic nodes have no
    parameters, and a fixed one has a single value. Latent and selected nodes count like the others.

    The copies in a plate, and the times of a series, share one table unless `shared` is false.
    `sizes`, as for `unroll`, is needed then, and where a node has all of a plate as its parents.

    >>> parameter_count("X -> Y", 2), parameter_count("A -- B -- C -- D -- A", 2)
    (3, 8)
    >>> coin = "bias -> toss; toss [plate=N]"
    >>> parameter_count(coin, 2), parameter_count(coin, 2, sizes=10, shared=False)
    (3, 21)
    """
    graph = kinds.require(as_graph(g), "parameter_count")
    states = getattr(g, "states", None) if states is None else states
    if not graph.temporal and not graph.plates:
        if sizes is not None or not shared:
            raise IndepError("this graph has no plates and no time, so it has no sizes or copies")
        counts = _counts(_factorizing(graph), _states(graph, states))
    elif shared:
        counts = _shared_counts(graph, _states(graph, states), {} if sizes is None else sizes)
    else:
        counts = _separate_counts(graph, _states(graph, states), {} if sizes is None else sizes)
    return counts if per_node else sum(counts.values())


def _states(graph: Graph, states: Any) -> dict[Node, int]:
    """The number of states of each variable."""
    if states is None:
        raise IndepError("give the number of states, for all nodes or for each")
    variable = {n: indices.split(n).timeless if graph.temporal else n for n in graph.nodes}
    fixed = {variable[node] for node in graph.fixed}
    given = dict.fromkeys(variable.values(), states)
    if isinstance(states, Mapping):
        variable |= {name: name for name in given}
        sizes = (len(size) if isinstance(size, list | tuple) else size for size in states.values())
        named: dict[Node, Any] = {}
        for node, size in zip(resolve(states, variable), sizes, strict=True):
            if named.setdefault(variable[node], size) != size:
                raise IndepError(f"two numbers of states are given for {variable[node]}")
        if missing := [name for name in given if name not in named and name not in fixed]:
            raise IndepError(f"no number of states is given for {words.names(missing, 8)}")
        given = {name: named.get(name, 1) for name in given}
    for name, size in given.items():
        if not isinstance(size, Integral) or int(size) < 1:
            raise IndepError(f"{words.name(name)} needs a whole number of states, not {size!r}")
    return {name: 1 if name in fixed else int(size) for name, size in given.items()}


def _counts(graph: Graph, states: dict[Node, int]) -> dict[Node, int]:
    if graph.kind == "undirected":
        counts = _complete_subsets(graph, [states[node] for node in graph.nodes])
        return dict(zip(graph.nodes, counts, strict=True))
    return {
        node: 0
        if node in graph.deterministic
        else (states[node] - 1) * math.prod(states[parent] for parent in graph.parents([node]))
        for node in graph.nodes
    }


def _shared_counts(graph: Graph, states: dict[Node, int], sizes: Sizes) -> dict[Node, int]:
    template, step = askable(graph), _factorizing(graph)
    size = read_sizes(template, sizes, every=False)
    name = {node: indices.split(node).timeless if graph.temporal else node for node in step.nodes}
    one_each = _counts(step, {node: states[name[node]] for node in step.nodes})
    counts = {name[n]: count for n, count in one_each.items() if not (graph.temporal and _time(n))}
    for parent, mark, child, *_ in template.links:
        axes = [plate for plate in parent.plates if plate not in child.plates]
        axes += [TIME] if parent.timed and not child.timed else []
        if mark != "->" or not counts[child.name] or states[parent.name] == 1:
            continue
        if missing := [axis for axis in axes if axis not in size]:
            raise IndepError(
                f"every copy of {words.name(parent.name)} is a parent of {words.name(child.name)}, "
                f"so its table grows with {words.names(missing)}; give that size"
            )
        further = math.prod(size[axis] for axis in axes) - 1
        limits.COUNT_DIGITS.check(further * math.ceil(math.log10(states[parent.name]) * 100) // 100)
        counts[child.name] *= states[parent.name] ** further
    return {variable: counts[variable] for variable in states}


def _separate_counts(graph: Graph, states: dict[Node, int], sizes: Sizes) -> dict[Node, int]:
    copies, variable_of = unroll(graph, sizes), variables_of_copies(askable(graph), sizes)
    counts = dict.fromkeys(states, 0)
    for node, count in _counts(copies, {n: states[v] for n, v in variable_of.items()}).items():
        counts[variable_of[node]] += count
    return counts


def _complete_subsets(graph: Graph, sizes: list[int]) -> list[int]:
    """For each node, Σ Π (k - 1) over the complete subsets that end in it.

    The problem is #P-hard. A pivot that is free to be in or out multiplies the count, so one large
    clique is one branch.
    """
    around = [set(graph._wiring.linked(node, TAIL, TAIL)) for node in range(len(sizes))]
    counts = []
    steps_left = limits.SUBSET_STEPS.most + 20 * (len(sizes) + graph._wiring.edge_count)
    for node, size in enumerate(sizes):
        total = 0
        stack = [(size - 1, {other for other in around[node] if other < node})]
        while stack:
            weight, candidates = stack.pop()
            if (steps_left := steps_left - 1) < 0:
                raise limits.SUBSET_STEPS.error()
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
