"""Random parameters for any graph, drawn so that each edge makes a visible difference.

A flat prior on tables would do for faithfulness, but it often gives edges too weak to see, or
parents whose effects cancel. Here each state of a parent or neighbour favours states of its own.
"""

from collections.abc import Mapping
from math import prod
from typing import Any, Literal, overload

import numpy as np

from indep import limits
from indep.core import words
from indep.core.arguments import resolve
from indep.core.graph import Graph, GraphLike, Node, as_graph
from indep.core.kinds import require
from indep.errors import IndepError, UnknownNameError
from indep.models.bayes_net import BayesNet
from indep.models.canonical import canonical_graph
from indep.models.elimination import spread
from indep.models.factor import Factor
from indep.models.gaussian import Gaussian
from indep.models.markov_net import MarkovNet
from indep.models.roles import selection
from indep.models.variables import (
    Array,
    States,
    StatesLike,
    checked_states,
    generator,
    refuse_large,
)

Random = np.random.Generator

EFFECT = 1.6, 2.4  # the log odds by which a state is favoured
JITTER = 0.4  # added to each log weight, so that no two effects cancel
BIAS = 0.7  # the most by which a node's own log weights differ
FLOOR = 0.04  # the probability that is spread evenly, which keeps every state in a sample
WEIGHT = 0.6, 0.95  # the size of a linear effect, before it is shared among parents


@overload
def random_model(
    g: GraphLike,
    states: int | StatesLike = ...,
    *,
    seed: int | None = ...,
    kind: Literal["discrete"] | None = ...,
) -> BayesNet | MarkovNet: ...
@overload
def random_model(
    g: GraphLike, states: int | StatesLike = ..., *, seed: int | None = ..., kind: str
) -> BayesNet | MarkovNet | Gaussian: ...
def random_model(
    g: GraphLike, states: int | StatesLike = 2, *, seed: int | None = 0, kind: str | None = None
) -> BayesNet | MarkovNet | Gaussian:
    """A distribution that is Markov to g and, unless g has deterministic nodes, faithful to it.

    `kind` is `discrete` or `gaussian`, which is the default only with feedback. `states` is one
    number, or each node's number or names of states. A CPDAG or PAG stands for one of its members.
    `A <-> B` gets the latent parent `U_A_B`, and a MAG's `A -- B` the selected child `S_A_B`.

    >>> random_model("A -> B <- C", 3, seed=1).factors["B"].values.shape
    (3, 3, 3)
    """
    original, random = require(as_graph(g), "random_model"), generator(seed)
    graph, feedback = canonical_graph(original), original.kind == "linear-cyclic"
    if kind not in ("discrete", "gaussian", None):
        raise UnknownNameError.among(kind, ["discrete", "gaussian"], "kind")
    if caused := [node for node in graph.ordered(graph.fixed) if graph.parents([node])]:
        raise IndepError(f"a fixed node is a constant, but {words.name(caused[0])} has a cause")
    undirected = graph.kind == "undirected"
    if undirected and graph.deterministic:
        raise IndepError("a deterministic node is a function of its parents, so it needs arrows")
    if kind == "gaussian" or (feedback and kind is None):
        if states != 2:
            raise IndepError("a Gaussian model has no states")
        return (_precision if undirected else _weights)(graph, random)
    if feedback:
        raise IndepError('a model with feedback is linear, so its kind is "gaussian"')
    own = _states(original, graph, states)
    return (_potentials if undirected else _conditionals)(graph, own, random)


def _states(original: Graph, graph: Graph, states: int | StatesLike) -> States:
    """Unless they are named, a fixed node has one state and a selected one two."""
    counts: dict[Node, Any] = dict.fromkeys(graph.nodes, 2) | dict.fromkeys(graph.fixed, 1)
    optional = graph.fixed | graph.selected
    if not isinstance(states, Mapping):
        varying = [node for node in graph.nodes if node not in optional]
        return checked_states(counts | dict.fromkeys(varying, states))
    named = dict(zip(resolve(states, graph._wiring.number), states.values(), strict=True))
    if missing := [node for node in original.nodes if node not in named and node not in optional]:
        raise IndepError(f"no states are given for {words.names(missing, 8)}")
    own = checked_states(counts | named)
    if several := [node for node in graph.ordered(graph.fixed) if len(own[node]) > 1]:
        raise IndepError(f"a fixed node has one state, but {words.name(several[0])} is given more")
    return own


def _effect(sources: int, targets: int, random: Random) -> Array:
    """Log weights with which each state of one variable favours its own states of another."""
    groups = min(sources, targets)
    favoured = random.permutation(sources)[:, None] % groups == random.permutation(targets) % groups
    return np.asarray(
        favoured * random.uniform(*EFFECT) + random.uniform(0, JITTER, favoured.shape)
    )


def _refuse_large(scopes: list[list[Node]], states: States) -> None:
    total = 0
    for scope in scopes:
        sizes = [len(states[variable]) for variable in scope]
        refuse_large(sizes, f"a random model, at {words.name(scope[-1])},")
        limits.MODEL_CELLS.check(total := total + prod(sizes))


def _conditionals(graph: Graph, states: States, random: Random) -> BayesNet:
    families = [[*graph.ordered(graph.parents([node])), node] for node in graph.nodes]
    _refuse_large(families, states)
    tables = {}
    for family in families:
        table = _function if family[-1] in graph.deterministic else _table
        tables[family[-1]] = table([len(states[variable]) for variable in family], random)
    if graph.deterministic & graph.selected:
        _make_selectable(graph, tables, selection(graph, states))
    scopes = ({variable: states[variable] for variable in family} for family in families)
    factors = map(Factor.trusted, scopes, tables.values())
    return BayesNet.from_factors(factors, latent=graph.latent, attributes=graph.attributes)


def _make_selectable(graph: Graph, tables: dict[Node, Array], selected: dict[Node, int]) -> None:
    """Rename the outcomes of selected functions, so that some row is selected by them all."""
    row: dict[Node, int] = {}
    for node in graph.topological_order():
        case = tuple(row[parent] for parent in graph.ordered(graph.parents([node])))
        likeliest = int(tables[node][case].argmax())
        row[node] = selected.get(node, likeliest)
        if node in graph.deterministic:
            tables[node] = np.roll(tables[node], row[node] - likeliest, axis=-1)


def _table(shape: list[int], random: Random) -> Array:
    *parents, size = shape
    axes = range(len(shape))
    scores = random.uniform(0, BIAS, size)
    for axis, count in enumerate(parents):
        scores = scores + spread([axis, axes[-1]], _effect(count, size, random), axes)
    weights = np.exp(scores)
    return np.asarray((1 - FLOOR) * weights / weights.sum(axis=-1, keepdims=True) + FLOOR / size)


def _function(shape: list[int], random: Random) -> Array:
    """A vote among the parents, so that each of them can change the outcome."""
    *parents, size = shape
    votes, voters = np.zeros(parents), sum(count > 1 for count in parents)
    for axis, count in enumerate(parents):
        votes = votes + spread(
            [axis], random.permutation(count) / max(1, count - 1), range(len(parents))
        )
    level = np.minimum(votes * size // max(1, voters), size - 1).astype(np.intp)
    return np.asarray(random.permutation(size)[level][..., None] == np.arange(size), np.float64)


def _potentials(graph: Graph, states: States, random: Random) -> MarkovNet:
    _refuse_large([[u, v] for u, _, v in graph.edges], states)
    factors = [Factor({v: own}, random.uniform(1, 1.5, len(own))) for v, own in states.items()]
    degree = {node: len(graph.neighbors([node])) for node in graph.nodes}
    for u, _, v in graph.edges:
        # Many strong effects on one node would freeze it, and hide each of them.
        damping = max(1, (degree[u] * degree[v]) ** 0.25)
        effect = _effect(len(states[u]), len(states[v]), random) / damping
        factors.append(Factor.trusted({u: states[u], v: states[v]}, np.exp(effect)))
    return MarkovNet(factors, latent=graph.latent, attributes=graph.attributes)


def _signed(count: int, random: Random) -> Array:
    return np.asarray(random.choice([-1.0, 1.0], count) * random.uniform(*WEIGHT, count))


def _weights(graph: Graph, random: Random) -> Gaussian:
    """The squares of a node's weights sum to less than 1, so variances stay bounded with depth.

    With feedback the weights themselves do, so that the loops settle down.
    """
    power = 1 if graph.kind == "linear-cyclic" else 0.5
    parents = {node: len(graph.parents([node])) for node in graph.nodes}
    drawn = zip(graph.edges, _signed(len(graph.edges), random), strict=True)
    weights = {(u, v): weight / parents[v] ** power for (u, _, v), weight in drawn}
    noise = random.uniform(0.8, 1.2, len(graph.nodes))
    noise[graph._wiring.numbers(list(graph.fixed | graph.deterministic))] = 0
    return Gaussian.from_weights(weights, noise=noise, graph=graph)


def _precision(graph: Graph, random: Random) -> Gaussian:
    """A dominant diagonal makes the matrix positive definite."""
    size = len(graph.nodes)
    limits.GAUSSIAN_VARIABLES.check(size)
    matrix = np.zeros((size, size))
    rows, columns = (np.array(graph._ends).reshape(-1, 2) // 2).T
    matrix[rows, columns] = matrix[columns, rows] = _signed(len(rows), random)
    matrix += np.diag(np.abs(matrix).sum(axis=1) + random.uniform(0.1, 0.3, size))
    model = Gaussian.from_precision(graph.nodes, matrix)
    model._set(graph=graph)  # the same edges, with what is said of the nodes
    if model._held:
        del vars(model)["precision"]  # that of all the variables, before some were held
    return model
