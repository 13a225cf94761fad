"""Does a distribution factorize over a graph? With zeros, that is more than the global property."""

from dataclasses import dataclass
from math import inf
from typing import Any

import numpy as np

from indep.core.graph import Graph
from indep.core.results import Result
from indep.distributions.claims import Examiner
from indep.errors import TooLargeError
from indep.models import Gaussian
from indep.models.variables import assignment, refuse_large
from indep.structure.cliques import maximal_cliques
from indep.structure.statements import has_hidden

MAX_FIT = 2**22  # possible assignments times the entries of all the potentials


@dataclass(frozen=True, repr=False)
class Factorizing(Result):
    holds: bool | None
    reason: str

    def __str__(self) -> str:
        return self.reason

    def to_dict(self) -> dict[str, Any]:
        return {"holds": self.holds, "reason": self.reason}


def check_factorization(graph: Graph, examiner: Examiner, markov: bool | None) -> Factorizing:
    """`markov` is the verdict on the global property, which every factorization has."""
    if markov is False:
        return Factorizing(False, "it would imply the global property")
    if has_hidden(graph):
        return Factorizing(None, "not defined with latent nodes or <-> edges")
    if markov and graph.kind != "undirected":
        return Factorizing(True, "in a DAG it is the same as the global property")
    if markov and examiner.positive(list(graph.nodes)):
        return Factorizing(True, "by Hammersley and Clifford, as the distribution is positive")
    if graph.kind != "undirected" or isinstance(examiner.source, Gaussian):
        return Factorizing(None, "it is the same as the global property here")
    try:
        return _fit_potentials(graph, examiner)
    except TooLargeError as error:
        return Factorizing(None, str(error))


def _fit_potentials(graph: Graph, examiner: Examiner) -> Factorizing:
    """Each zero must be some clique's zero, and elsewhere log P a sum of clique terms."""
    assert not isinstance(examiner.source, Gaussian)
    logs = examiner.log_margin(list(graph.nodes))
    possible = logs > -inf
    cliques = [graph._wiring.numbers(list(clique)) for clique in maximal_cliques(graph).cliques]
    allowed = np.ones_like(possible)
    for clique in cliques:
        allowed &= possible.any(axis=tuple(set(range(logs.ndim)) - set(clique)), keepdims=True)
    if (stray := allowed & ~possible).any():
        cell = zip(graph.nodes, np.unravel_index(stray.argmax(), stray.shape), strict=True)
        where = assignment((node, examiner.source.states[node][k]) for node, k in cell)
        return Factorizing(False, f"P({where}) = 0, but no clique rules it out")
    rows = int(possible.sum())
    entries = sum(int(np.prod(np.take(logs.shape, clique))) for clique in cliques)
    refuse_large([rows, entries], "fitting the potentials", MAX_FIT)
    cells = np.argwhere(possible)
    used = [
        np.unique(cells[:, clique], axis=0, return_inverse=True)[1].ravel() for clique in cliques
    ]
    design = np.hstack([entry[:, None] == np.arange(entry.max() + 1) for entry in used]).astype(
        float
    )
    fitted = design @ np.linalg.lstsq(design, logs[possible])[0]
    if np.abs(fitted - logs[possible]).max() > examiner.tolerance:
        return Factorizing(False, "no potentials on the cliques give these probabilities")
    return Factorizing(True, "potentials on the cliques give these probabilities")
