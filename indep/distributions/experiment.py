"""The whole experiment from a bare graph: draw parameters, sample, test, and compare."""

from dataclasses import dataclass
from typing import Any

from indep.core import words
from indep.core.claim import Claim
from indep.core.graph import Graph
from indep.core.results import Result
from indep.data import DataVerdict, check_data
from indep.errors import IndepError
from indep.models import random_model
from indep.structure.moral import ancestral_graph
from indep.structure.verdict import GraphVerdict, check_graph

ALPHA = 0.01  # stricter than for a study: here rows are cheap, and a false alarm only confuses


@dataclass(frozen=True, repr=False)
class Experiment(Result):
    """The graph's answer on an independence, beside that of data drawn from a model on it."""

    structural: GraphVerdict
    empirical: DataVerdict
    seed: int

    @property
    def agrees(self) -> bool | None:
        """None where the data can't tell."""
        found = self.empirical.holds
        return None if found is None else found == self.structural.holds

    def _moral(self) -> str:
        if self.agrees:
            return "They agree."
        if self.agrees is None:
            return "More rows would tell."
        if self.structural.holds:
            return (
                f"They differ by chance, as they will in {ALPHA:.0%} of samples; try another seed."
            )
        return "They differ: the dependence is real, but too weak to show in this many rows."

    def __str__(self) -> str:
        rows = words.count(self.empirical.rows, "row")
        opening = (
            f"An experiment, on {rows} from a random linear Gaussian model (seed {self.seed}):"
        )
        table = [("graph", self.structural.headline()), ("data", self.empirical.headline())]
        table += [("", f"{name}: {text}") for name, text in self.empirical.evidence_rows()[:2]]
        table.append(("", f"test: {self.empirical.test}, at the level {ALPHA:g}"))
        return "\n".join([opening, *words.columns(table), self._moral()])

    def to_dict(self) -> dict[str, Any]:
        return {
            "agrees": self.agrees,
            "seed": self.seed,
            "graph": self.structural.to_dict(),
            "data": self.empirical.to_dict(),
        }


def run_experiment(graph: Graph, claim: Claim, samples: int, seed: int) -> Experiment:
    """Test the claim's independence on `samples` rows from a random linear Gaussian model.

    The model is known to be linear, so the test is the exact one of partial correlation. Only the
    claim's ancestors are drawn.

    >>> run_experiment(Graph("A -> B <- C"), Claim("A", "C", "B"), 500, seed=0).agrees
    True
    """
    claim = claim.on(graph).independence
    fewest = len(claim.given) + 3
    if isinstance(samples, int) and samples < fewest:
        raise IndepError(f"testing this claim takes at least {fewest} samples, not {samples}")
    model = random_model(ancestral_graph(graph, list(claim.variables)), seed=seed, kind="gaussian")
    # With the same seed, the rows would repeat the random numbers behind the parameters.
    data = model.sample(samples, seed=seed + 1)
    verdict = check_data(data, claim, test="correlation", alpha=ALPHA, counts=False)
    return Experiment(check_graph(graph, claim), verdict, seed)
