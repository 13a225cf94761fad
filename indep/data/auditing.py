"""A whole graph against data: its audit, and its Markov properties."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

from indep.core import words
from indep.core.graph import Edge, Graph, GraphLike, as_graph
from indep.data.claims import judge
from indep.data.dataset import Dataset
from indep.data.options import Options
from indep.data.suggestions import Explanation, explain
from indep.data.verdicts import DataReport, DataVerdict
from indep.errors import TooLargeError
from indep.structure.statements import independences

MAX_PROPERTY_CLAIMS = 20_000
MAX_NODES = 1500


@dataclass(frozen=True, repr=False, kw_only=True)
class Audit(DataReport):
    """A `graph`'s testable implications, worst first, and the edges that would explain failures.

    Each verdict's claim is about one pair of nodes, and no pair comes twice.
    """

    graph: Graph
    explanations: tuple[Explanation, ...] = ()

    @property
    def suggestions(self) -> tuple[Edge, ...]:
        """Edges to add, best first. Each explains failures that the ones before it leave."""
        return tuple(explanation.edge for explanation in self.explanations)

    def summary(self) -> str:
        if not self.verdicts:
            return "The graph implies no independence among its observed nodes: nothing to test."
        outcome = {
            True: "are consistent with the graph",
            False: "contradict the graph",
            None: "do not contradict the graph, but can't judge all of it",
        }[self.holds]
        return f"The data {outcome}. Of {self.tally_text()}."

    def sections(self) -> list[list[str]]:
        if not self.explanations:
            return super().sections()
        lines = words.columns(explanation.cells() for explanation in self.explanations)
        if rest := len(self.violations) - sum(len(each.claims) for each in self.explanations):
            lines.append(f"  … which leaves {rest:,} unexplained.")
        return [*super().sections(), ["Edges that would explain this, best first:", *lines]]

    def json_facts(self) -> dict[str, Any]:
        return {
            **super().json_facts(),
            "graph": self.graph.to_dict(),
            "suggestions": list(map(list, self.suggestions)),
            "explanations": [explanation.to_dict() for explanation in self.explanations],
        }


def audit(g: GraphLike, data: Any, **options: Any) -> Audit:
    """Test a graph on data: one claim for each pair of observed nodes that can be separated.

    If the graph is true, the chance that any claim is contradicted is about `alpha` or less. See
    `Options` for the keywords. The cost is one test for each pair.

    >>> rows = [(a, b, a) for a in "xy" for b in "xy"] * 50
    >>> report = audit("A -> B -> C", dict(zip("ABC", zip(*rows))))
    >>> report.holds, report.suggestions
    (False, (('A', '->', 'C'),))
    """
    graph, chosen = as_graph(g), Options.of(options)
    _refuse_large(graph)
    dataset = Dataset(data, graph.observed, chosen)
    verdicts = _worst_first(judge(dataset, list(independences(graph, "minimal")), chosen))
    facts = DataReport.facts(dataset, chosen)
    return Audit(verdicts, "The graph", graph=graph, explanations=explain(graph, verdicts), **facts)


def check_markov_data(
    graph: Graph, data: Any, property: str = "global", **options: Any
) -> DataReport:
    """Test the claims of one Markov property together. Too long a list is refused."""
    if property == "minimal":
        return audit(graph, data, **options)
    _refuse_large(graph)
    chosen, listing = Options.of(options), independences(graph, property)
    dataset = Dataset(data, graph.observed, chosen)
    claims = list(islice(listing, MAX_PROPERTY_CLAIMS + 1))
    if len(claims) > MAX_PROPERTY_CLAIMS:
        raise TooLargeError(
            f"the {property} Markov property has more than {MAX_PROPERTY_CLAIMS:,} claims, too "
            "many to test on data; use audit, which tests one for each missing edge"
        )
    verdicts = _worst_first(judge(dataset, claims, chosen))
    subject = f"The {property} Markov property"
    return DataReport(verdicts, subject, **DataReport.facts(dataset, chosen))


def _refuse_large(graph: Graph) -> None:
    if len(graph.observed) > MAX_NODES:
        raise TooLargeError(
            f"a graph is tested pair by pair, so it may have up to {MAX_NODES:,} observed nodes, "
            f"not {len(graph.observed):,}; check a list of claims instead"
        )


def _worst_first(verdicts: tuple[DataVerdict, ...]) -> tuple[DataVerdict, ...]:
    return tuple(sorted(verdicts, key=lambda v: (v.p_value is None, v.p_value, -v.strength)))
