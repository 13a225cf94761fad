"""Does a distribution factorize over a graph? With zeros, that is more than the global property."""

from dataclasses import dataclass
from math import inf
from typing import Any

import numpy as np

from indep import limits
from indep.core.blocks import Block, Sentence
from indep.core.graph import Graph
from indep.core.phrases import Text
from indep.core.results import Result
from indep.distributions.oracle import Oracle
from indep.errors import TooLargeError
from indep.models import Gaussian
from indep.models.rounding import DOUBLE
from indep.models.variables import assignment, refuse_large
from indep.structure.cliques import maximal_cliques


@dataclass(frozen=True, repr=False)
class Factorizing(Result):
    holds: bool | None
    phrase: Text

    @property
    def reason(self) -> str:
        return str(self.phrase)

    def blocks(self) -> list[Block]:
        return [Sentence(self.phrase)]

    def to_dict(self) -> dict[str, Any]:
        return {"holds": self.holds, "reason": self.reason}


def is_plain(graph: Graph) -> bool:
    """Whether it is a DAG, a class of them or an undirected graph, with no roles."""
    roles = graph.latent or graph.fixed or graph.selected or graph.deterministic
    return not roles and graph.kind in ("dag", "cpdag", "pdag", "undirected")


def check_factorization(graph: Graph, oracle: Oracle, markov: bool | None) -> Factorizing:
    """`markov` is the verdict on the global property, which every factorization has."""
    if markov is False:
        return Factorizing(False, "it would imply the global property")
    if not is_plain(graph):
        return Factorizing(None, "checked only for a DAG or an undirected graph without roles")
    if markov and graph.kind != "undirected":
        return Factorizing(True, "in a DAG it is the same as the global property")
    if markov and oracle.positive(list(graph.nodes)):
        return Factorizing(True, "by Hammersley and Clifford, as the distribution is positive")
    if graph.kind != "undirected" or isinstance(oracle.source, Gaussian):
        return Factorizing(None, "it is the same as the global property here")
    if oracle.covariates:
        return Factorizing(None, "not checked where a fixed variable varies")
    try:
        return _fit_potentials(graph, oracle)
    except TooLargeError as error:
        return Factorizing(None, str(error))


def _fit_potentials(graph: Graph, oracle: Oracle) -> Factorizing:
    """Each zero must be some clique's zero, and elsewhere log P a sum of clique terms."""
    assert not isinstance(oracle.source, Gaussian)
    logs = oracle.margins.of(list(graph.nodes))
    possible = logs > -inf
    cliques = [graph._wiring.numbers(list(clique)) for clique in maximal_cliques(graph).cliques]
    allowed = np.ones_like(possible)
    for clique in cliques:
        allowed &= possible.any(axis=tuple(set(range(logs.ndim)) - set(clique)), keepdims=True)
    if (stray := allowed & ~possible).any():
        cell = zip(graph.nodes, np.unravel_index(stray.argmax(), stray.shape), strict=True)
        where = assignment((node, oracle.source.states[node][k]) for node, k in cell)
        return Factorizing(False, "P(" + where + ") = 0, but no clique rules it out")
    rows = int(possible.sum())
    entries = sum(int(np.prod(np.take(logs.shape, clique))) for clique in cliques)
    refuse_large([rows, entries], "fitting the potentials", limits.POTENTIAL_FIT)
    cells = np.argwhere(possible)
    used = [
        np.unique(cells[:, clique], axis=0, return_inverse=True)[1].ravel() for clique in cliques
    ]
    design = np.hstack([entry[:, None] == np.arange(entry.max() + 1) for entry in used]).astype(
        float
    )
    fitted = design @ np.linalg.lstsq(design, logs[possible])[0]
    rounding = len(cliques) * (oracle.source._rounding + DOUBLE * np.abs(fitted).max())
    if np.abs(fitted - logs[possible]).max() > max(oracle.tolerance, rounding):
        return Factorizing(False, "no potentials on the cliques give these probabilities")
    return Factorizing(True, "potentials on the cliques give these probabilities")
