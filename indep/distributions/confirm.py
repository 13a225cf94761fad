"""`confirm`: the graph's verdict reached a second way, by numbers."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

from indep.core.claim import Claim, ClaimLike, as_claim
from indep.core.graph import Graph, GraphLike, as_graph
from indep.core.results import Result, Verdict
from indep.distributions.exact import partial_covariance
from indep.errors import IndepError
from indep.structure.moral import ancestral_graph
from indep.structure.verdict import GraphVerdict, check_graph


@dataclass(frozen=True, repr=False)
class Confirmation(Verdict):
    """A verdict from exact arithmetic, with readable `numbers` or an `experiment` if asked for."""

    holds: bool
    claim: Claim
    graph: Graph
    covariance: int
    numbers: Result | None = None
    experiment: Result | None = None

    @property
    def structural(self) -> GraphVerdict:
        """The same claim, put to the graph."""
        return check_graph(self.graph, self.claim)

    def __str__(self) -> str:
        finding = (
            "is not zero, which proves that the graph does not imply the independence"
            if self.covariance
            else "is exactly zero, as it always is when the graph implies the independence"
        )
        text = (
            f"{self.claim.text(12)} {'holds' if self.holds else 'fails'} in a Gaussian model with "
            f"random parameters.\nIn exact arithmetic the partial covariance {finding}."
        )
        shown = (str(part) for part in (self.numbers, self.experiment) if part is not None)
        return "\n\n".join([text, *shown])

    def evidence(self) -> dict[str, Any]:
        parts = {"numbers": self.numbers, "experiment": self.experiment}
        shown = {key: part.to_dict() for key, part in parts.items() if part is not None}
        return {"independent": not self.covariance, **shown}


def confirm(
    g: GraphLike,
    claim: ClaimLike,
    *,
    seed: int = 0,
    numbers: bool = False,
    samples: int | None = None,
) -> Confirmation:
    """Decide a claim by exact arithmetic on random parameters, with no search for trails.

    `numbers` also shows P(X | Z) beside P(X | Y, Z) from random tables. `samples` also draws that
    many rows and tests them. Neither changes `holds`. For a directed graph the cost is a sweep of
    the ancestors for each given node; for an undirected one, a sparse elimination.

    >>> confirm("A -> B -> C", "A _|_ C | B").holds, confirm("A -> B -> C", "A _|_ C").holds
    (True, False)
    """
    if not isinstance(seed, Integral | None):
        raise IndepError(f"the seed must be a whole number, not {seed!r}")
    graph, seed = as_graph(g), seed if seed is None else int(seed)
    claim = as_claim(claim).on(graph)
    needed = ancestral_graph(graph, list(claim.variables))
    x, y, given = (needed._wiring.numbers(list(part)) for part in claim.parts)
    covariance = partial_covariance(needed, x, y, given, seed)
    shown: dict[str, Result] = {}
    if numbers:
        from indep.distributions.readable import readable_numbers

        shown["numbers"] = readable_numbers(graph, claim, seed)
    if samples is not None:
        from indep.distributions.experiment import run_experiment

        shown["experiment"] = run_experiment(graph, claim, samples, seed)
    return Confirmation((covariance == 0) != claim.negated, claim, graph, covariance, **shown)
