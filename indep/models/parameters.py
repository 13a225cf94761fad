"""Random parameters for any graph, drawn so that each edge makes a visible difference.

A flat prior on tables would do for faithfulness, but it often gives edges too weak to see, or
parents whose effects cancel. Here each parent or neighbour pulls towards a state of its own.
"""

from collections.abc import Mapping
from typing import Literal, overload

import numpy as np

from indep.core import words
from indep.core.arguments import resolve
from indep.core.graph import Graph, GraphLike, Node, as_graph
from indep.errors import IndepError, UnknownNameError
from indep.models.bayes_net import BayesNet
from indep.models.factor import Factor, spread
from indep.models.gaussian import Gaussian, refuse_large_matrix
from indep.models.markov_net import MarkovNet
from indep.models.variables import (
    MAX_CELLS,
    Array,
    States,
    StatesLike,
    checked_states,
    generator,
    refuse_large,
)

Random = np.random.Generator


@overload
def random_model(
    g: GraphLike,
    states: int | StatesLike = ...,
    *,
    seed: int | None = ...,
    kind: Literal["discrete"] = ...,
) -> BayesNet | MarkovNet: ...
@overload
def random_model(
    g: GraphLike, states: int | StatesLike = ..., *, seed: int | None = ..., kind: str
) -> BayesNet | MarkovNet | Gaussian: ...
def random_model(
    g: GraphLike, states: int | StatesLike = 2, *, seed: int | None = 0, kind: str = "discrete"
) -> BayesNet | MarkovNet | Gaussian:
    """A positive distribution that is Markov to g and, with probability one, faithful to it.

    `kind` is `discrete` or `gaussian`. `states` is one number, or each node's number or names of
    states. A CPDAG stands for one of its DAGs, and `A <-> B` gets the latent parent `U_A_B`.

    >>> random_model("A -> B <- C", 3, seed=1).factors["B"].values.shape
    (3, 3, 3)
    """
    if kind not in ("discrete", "gaussian"):
        raise UnknownNameError.among(kind, ["discrete", "gaussian"], "kind")
    original, random = as_graph(g)._member, generator(seed)
    graph = _with_hidden_parents(original)
    undirected = graph.kind == "undirected"
    if kind == "gaussian":
        return (_precision if undirected else _weights)(graph, random)
    if isinstance(states, Mapping):
        named = dict(zip(resolve(states, graph._wiring.number), states.values(), strict=True))
        if missing := [node for node in original.nodes if node not in named]:
            raise IndepError(f"no states are given for {words.names(missing, 8)}")
        own = checked_states({node: named.get(node, 2) for node in graph.nodes})
    else:
        own = checked_states(dict.fromkeys(graph.nodes, states))
    return (_potentials if undirected else _conditionals)(graph, own, random)


def _with_hidden_parents(graph: Graph) -> Graph:
    if graph.kind != "admg":
        return graph
    edges, hidden, taken = [], [], set(map(str, graph.nodes))
    for u, mark, v in graph.edges:
        if mark == "->":
            edges.append((u, v))
            continue
        name = f"U_{u}_{v}"
        while name in taken:
            name += "'"
        taken.add(name)
        hidden.append(name)
        edges += [(name, u), (name, v)]
    latent = [*graph.latent, *hidden]
    return Graph(edges, nodes=[*graph.nodes, *hidden], latent=latent, attributes=graph.attributes)


def _pull(sources: int, targets: int, random: Random) -> Array:
    """Log weights with which each state of one variable favours its own states of another."""
    groups = min(sources, targets)
    favoured = random.permutation(sources)[:, None] % groups == random.permutation(targets) % groups
    return np.asarray(favoured * random.uniform(1.6, 2.4) + random.uniform(0, 0.4, favoured.shape))


def _refuse_large(scopes: list[list[Node]], states: States) -> None:
    """The tables must fit, all together."""
    left = MAX_CELLS
    for scope in scopes:
        sizes = [len(states[variable]) for variable in scope]
        refuse_large(sizes, f"a random model, at {words.name(scope[-1])},", left)
        left -= int(np.prod(sizes))


def _conditionals(graph: Graph, states: States, random: Random) -> BayesNet:
    families = [[*graph.ordered(graph.parents([node])), node] for node in graph.nodes]
    _refuse_large(families, states)
    factors = []
    for family in families:
        *parents, node = family
        size = len(states[node])
        scores = random.uniform(0, 0.7, size)
        for parent in parents:
            pull = _pull(len(states[parent]), size, random)
            scores = scores + spread([parent, node], pull, family)
        weights = np.exp(scores)
        values = 0.96 * weights / weights.sum(axis=-1, keepdims=True) + 0.04 / size
        factors.append(Factor.trusted({variable: states[variable] for variable in family}, values))
    return BayesNet.from_factors(factors, latent=graph.latent, attributes=graph.attributes)


def _potentials(graph: Graph, states: States, random: Random) -> MarkovNet:
    _refuse_large([[u, v] for u, _, v in graph.edges], states)
    factors = [Factor({v: own}, random.uniform(1, 1.5, len(own))) for v, own in states.items()]
    degree = {node: len(graph.neighbors([node])) for node in graph.nodes}
    for u, _, v in graph.edges:
        # Many strong pulls on one node would freeze it, and hide each of them.
        damping = max(1, (degree[u] * degree[v]) ** 0.25)
        pull = _pull(len(states[u]), len(states[v]), random) / damping
        factors.append(Factor.trusted({u: states[u], v: states[v]}, np.exp(pull)))
    return MarkovNet(factors, latent=graph.latent, attributes=graph.attributes)


def _signed(count: int, random: Random) -> Array:
    return np.asarray(random.choice([-1.0, 1.0], count) * random.uniform(0.6, 0.95, count))


def _weights(graph: Graph, random: Random) -> Gaussian:
    """The squares of a node's weights sum to less than 1, so variances stay bounded with depth."""
    parents = {node: len(graph.parents([node])) for node in graph.nodes}
    drawn = zip(graph.edges, _signed(len(graph.edges), random), strict=True)
    weights = {(u, v): weight / parents[v] ** 0.5 for (u, _, v), weight in drawn}
    noise = random.uniform(0.8, 1.2, len(graph.nodes))
    return Gaussian.from_weights(weights, noise=noise, graph=graph)


def _precision(graph: Graph, random: Random) -> Gaussian:
    """A dominant diagonal makes the matrix positive definite."""
    size = len(graph.nodes)
    refuse_large_matrix(size)
    matrix = np.zeros((size, size))
    rows, columns = (np.array(graph._ends).reshape(-1, 2) // 2).T
    matrix[rows, columns] = matrix[columns, rows] = _signed(len(rows), random)
    matrix += np.diag(np.abs(matrix).sum(axis=1) + random.uniform(0.1, 0.3, size))
    model = Gaussian.from_precision(graph.nodes, matrix)
    model.graph = graph  # the same edges, with what is said of the nodes
    return model
