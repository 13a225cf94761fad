"""Claims and Markov properties, checked on the numbers of a distribution.

The global property is exponentially long, but two theorems can stand in for it: in a DAG the
local property implies it, and in an undirected graph the pairwise one does if the distribution
is positive. Each is used only when its condition is established.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from indep.core import words
from indep.core.blocks import Block, Indent, Sentence, Table
from indep.core.claim import Claim
from indep.core.distribution import Distribution
from indep.core.graph import Graph, GraphLike, as_graph
from indep.core.phrases import Text
from indep.core.results import Report, Result, all_hold, decide
from indep.distributions.factorizing import Factorizing, check_factorization, is_plain
from indep.distributions.oracle import TOLERANCE, Oracle
from indep.distributions.verdict import DistributionVerdict
from indep.errors import IndepError, TooLargeError
from indep.models.roles import without_roles
from indep.structure.imaps import basis, check_markov_graph
from indep.structure.statements import independences

GLOBAL = "The global Markov property"
LARGE = 300  # nodes, past which statements are first compared between the two graphs, unlisted
COMPARED = ("pairwise", "local", "global")
OUTCOMES = {True: "holds", False: "fails", None: "undecided"}


def check_distribution(
    source: Distribution, claim: Claim, *, tolerance: float = TOLERANCE
) -> DistributionVerdict:
    """Compare P(x, y | z) with P(x | z) P(y | z) wherever P(z) > 0, relative to their size.

    >>> from indep import check, example_model
    >>> print(check(example_model("xor"), "X _|_ Y | Z"))
    X ⊥ Y | Z fails in the distribution. The dependence is strongest here:
      P(X=0, Y=0 | Z=0)          = 0.5000
      P(X=0 | Z=0) P(Y=0 | Z=0)  = 0.2500
      conditional mutual information: 1 bit
    """
    return Oracle(source, tolerance).verdict(claim)


def check_markov_distribution(
    graph: Graph, source: Distribution, property: str, *, tolerance: float = TOLERANCE
) -> Report:
    return check_property(Oracle(source, tolerance, graph), property)


def _without_constants(graph: Graph) -> Graph:
    """The graph less the fixed and selected nodes that join nothing when they are held constant."""
    if not (graph.fixed or graph.selected) or graph.deterministic or graph.partly_directed:
        return graph
    if graph.kind not in ("dag", "undirected"):
        return graph
    gone = {node for node in graph.fixed | graph.selected if not graph.parents([node])}
    return graph.subgraph([node for node in graph.nodes if node not in gone])


def check_property(oracle: Oracle, property: str) -> Report:
    graph = _without_constants(oracle.against)
    if property == "global":
        return _check_global(graph, oracle)
    return Report(_verdicts(graph, oracle, property), f"The {property} Markov property")


def _verdicts(graph: Graph, oracle: Oracle, property: str) -> tuple[DistributionVerdict, ...]:
    return oracle.verdicts(independences(graph, property), f"the {property} Markov property")


def _check_global(graph: Graph, oracle: Oracle) -> Report:
    if len(graph.nodes) > LARGE and (report := _between_graphs(graph, oracle)) is not None:
        return report
    if is_plain(graph) and graph.kind != "undirected":
        return _by_theorem(graph, oracle, "local", "In a DAG")
    if oracle.graph is not None:
        with suppress(TooLargeError):
            if (report := _by_own_graph(graph, oracle)) is not None:
                return report
    if not is_plain(graph):
        return _one_by_one(graph, oracle, "For a graph of this kind no shortcut applies")
    if positive := oracle.positive(list(graph.nodes)):
        condition = "The distribution is positive, so"
        with suppress(TooLargeError):
            return _by_theorem(graph, oracle, "pairwise", condition)
        return _by_theorem(graph, oracle, "local", condition)  # n claims in place of n²
    zeros = f"The distribution {'may have' if positive is None else 'has'} zeros"
    return _one_by_one(graph, oracle, zeros)


def _between_graphs(graph: Graph, oracle: Oracle) -> Report | None:
    """The local statements, with numbers only for those that the model's own graph lacks.

    Listed in full they name n² nodes. None unless this settles the global property.
    """
    own = oracle.graph
    if not (own and not own.temporal and is_plain(own) and is_plain(oracle.against)):
        return None
    with suppress(TooLargeError):
        implied = check_markov_graph(graph, own, "local").verdicts
        lacking = (verdict.claim for verdict in implied if not verdict.holds and verdict.claim)
        measured = oracle.verdicts(lacking, "the local Markov property")
        note = "The local statements were put to the model's own graph, and then to its numbers."
        report = Report((*(each for each in implied if each.holds), *measured), GLOBAL, note)
        theorem = graph.kind != "undirected" or oracle.no_zeros or not measured
        if report.violations or (theorem and all(verdict.robust for verdict in measured)):
            return report
    return None


def _by_theorem(graph: Graph, oracle: Oracle, property: str, condition: str) -> Report:
    verdicts = _verdicts(graph, oracle, property)
    note = f"{condition} the {property} property implies the global one, and was checked instead."
    report = Report(verdicts, GLOBAL, note)
    if not report.holds or all(verdict.robust for verdict in verdicts):
        return report
    # Among variables that nearly determine each other, a gap within the tolerance can hide any.
    return _one_by_one(graph, oracle, f"The {property} property holds only approximately")


def _one_by_one(graph: Graph, oracle: Oracle, why: str) -> Report:
    try:
        verdicts = _verdicts(graph, oracle, "global")
    except TooLargeError as error:
        # A short list can't establish the property, but one failure in it refutes it.
        for property in ("local", "minimal") if is_plain(graph) else ("minimal",):
            note = f"It fails already among the {property} statements, which are part of it."
            with suppress(TooLargeError):
                report = Report(_verdicts(graph, oracle, property), GLOBAL, note)
                if report.violations:
                    return report
        error.args = (f"{error}. {why}, so nothing shorter can stand in for it",)
        raise
    return Report(verdicts, GLOBAL, f"{why}, so every separation was checked.")


def _by_own_graph(graph: Graph, oracle: Oracle) -> Report | None:
    """If the model's graph has all of this graph's separations, its numbers don't matter."""
    if graph == oracle.graph:  # the same functions too, for which no short list could vouch
        graph = without_roles(graph, graph.deterministic - graph.fixed)
    if not all(map(oracle.implied, basis(graph)[0])):
        return None
    claims, which = basis(graph)
    note = f"The model's own graph implies {which}, and so has every separation of this graph."
    return Report(tuple(map(oracle.verdict, claims)), GLOBAL, note)


@dataclass(frozen=True, repr=False)
class PropertyComparison(Result):
    """The pairwise, local and global properties, from weakest to strongest, and factorization.

    A property is in `reports`, or else in `skipped` with the reason. `holds` is about the three.
    """

    graph: Graph
    reports: dict[str, Report]
    skipped: dict[str, str]
    factorization: Factorizing

    @property
    def holds(self) -> bool | None:
        # The global property implies the others, so it alone can make the answer True.
        answers = [report.holds for report in self.reports.values()]
        return all_hold(answers if "global" in self.reports else [*answers, None])

    def __bool__(self) -> bool:
        return decide(self.holds)

    def _row(self, name: str) -> tuple[str, str, Text]:
        if name in self.skipped:
            return name, "skipped", self.skipped[name]
        report = self.reports[name]
        tally: Text = words.count(len(report.verdicts), "claim")
        if (against := report.violations or report.undecided) and against[0].claim:
            tally = f"{len(against):,} of {tally}, such as " + against[0].claim.phrase(6)
        return name, OUTCOMES[report.holds], tally

    def blocks(self) -> Iterator[Block]:
        last = "factorization", OUTCOMES[self.factorization.holds], self.factorization.phrase
        finding = {True: "is", False: "is not", None: "may or may not be"}[self.holds]
        yield Sentence(f"The distribution {finding} Markov with respect to the graph.")
        yield Indent([Table([*map(self._row, COMPARED), last])])
        if "global" in self.reports:
            yield Sentence(self.reports["global"].note)
        violations = (verdict for each in self.reports.values() for verdict in each.violations)
        if (violation := next(violations, None)) is not None:
            yield from (Sentence(), *violation.blocks())

    def to_dict(self) -> dict[str, Any]:
        return {
            "holds": self.holds,
            **{name: report.to_dict() for name, report in self.reports.items()},
            "skipped": self.skipped,
            "factorization": self.factorization.to_dict(),
        }


def compare_properties(
    g: GraphLike, source: Distribution, *, tolerance: float = TOLERANCE
) -> PropertyComparison:
    """The three Markov properties side by side, and whether the distribution factorizes.

    >>> from indep import example, example_model
    >>> found = compare_properties(example("local_not_global"), example_model("local_not_global"))
    >>> {name: report.holds for name, report in found.reports.items()}
    {'pairwise': True, 'local': True, 'global': False}
    """
    oracle = Oracle(source, tolerance, as_graph(g))
    graph = _without_constants(oracle.against)
    reports, skipped = {}, {}
    for name in COMPARED:
        try:
            independences(graph, name)
        except IndepError:
            skipped[name] = "not defined for a graph of this kind"
            continue
        try:
            reports[name] = check_property(oracle, name)
        except TooLargeError as error:
            skipped[name] = str(error)
    markov = reports["global"].holds if "global" in reports else None
    return PropertyComparison(
        oracle.against, reports, skipped, check_factorization(graph, oracle, markov)
    )
