"""The whole experiment from a bare graph: draw parameters, sample, test, and compare."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from indep.core import words
from indep.core.arguments import whole_number
from indep.core.blocks import Block, Indent, Sentence, Table
from indep.core.claim import Claim
from indep.core.graph import Graph
from indep.core.phrases import Phrase, Text
from indep.core.results import Result
from indep.data import DataVerdict, check_data
from indep.errors import IndepError
from indep.models import random_model
from indep.models.roles import with_noise_where_known
from indep.models.variables import generator
from indep.structure.verdict import GraphVerdict

ALPHA = 0.01  # stricter than for a study: here rows are cheap, and a false alarm only confuses
MEASUREMENT_ERROR = 0.1  # a standard deviation, beside noises of about 1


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

    def _conclusion(self) -> str:
        if self.agrees:
            return "They agree."
        if self.agrees is None:
            return "More rows would tell."
        if self.structural.holds:
            return (
                f"They differ by chance, as they will in {ALPHA:.0%} of samples; try another seed."
            )
        return "They differ: the dependence is real, but too weak to show in this many rows."

    def blocks(self) -> Iterator[Block]:
        rows = words.count(self.empirical.rows, "row")
        table: list[tuple[Text, Text]] = [
            ("graph", self.structural.headline()),
            ("data", self.empirical.headline()),
            *(("", Phrase(name, ": ", text)) for name, text in self.empirical.evidence_rows()[:2]),
            ("", f"test: {self.empirical.test}, at the level {ALPHA:g}"),
        ]
        yield Sentence(
            f"An experiment, on {rows} from a random linear Gaussian model (seed {self.seed}):"
        )
        yield Indent([Table(table)])
        yield Sentence(self._conclusion())

    def to_dict(self) -> dict[str, Any]:
        return {
            "agrees": self.agrees,
            "seed": self.seed,
            "graph": self.structural.to_dict(),
            "data": self.empirical.to_dict(),
        }


def run_experiment(
    structural: GraphVerdict, graph: Graph, claim: Claim, samples: int, seed: int
) -> Experiment:
    """Test the claim's independence on `samples` rows from a random linear Gaussian model.

    The model is known to be linear, so the test is the exact one of partial correlation.
    """
    fewest = len(claim.given) + 3
    if whole_number(samples, "the number of samples") < fewest:
        raise IndepError(f"testing this claim takes at least {fewest} samples, not {samples}")
    model = random_model(with_noise_where_known(graph, claim), seed=seed, kind="gaussian")
    # With the same seed, the rows would repeat the random numbers behind the parameters.
    data = model.sample(samples, seed=seed + 1)
    if graph.fixed or graph.selected or graph.deterministic:
        # What is known exactly has no variance left to test, so it is measured with an error.
        exact = [
            v for v in claim.x | claim.y if v in graph.fixed | graph.selected | graph.deterministic
        ]
        errors = generator(seed + 2).normal(0, MEASUREMENT_ERROR, (len(exact), samples))
        for node, error in zip(graph.ordered(exact), errors, strict=True):
            data[node] += error
        x, y, given = claim.parts
        claim = Claim.trusted(
            (x, y, tuple(v for v in given if v not in graph.fixed | graph.selected))
        )
    verdict = check_data(data, claim.independence, test="correlation", alpha=ALPHA, counts=False)
    return Experiment(structural, verdict, seed)
