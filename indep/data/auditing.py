"""A whole graph against data: its audit, and its Markov properties."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from math import log
from typing import Any, NamedTuple

from scipy.special import chdtrc

from indep import limits
from indep.core.blocks import Block, Indent, Sentence, Table
from indep.core.claim import Claim
from indep.core.graph import Edge, Graph, GraphLike, Node, Nodes, as_graph
from indep.core.kinds import require
from indep.core.phrases import Text
from indep.data.claims import judge
from indep.data.dataset import Dataset
from indep.data.options import Options, Ordinal, OwnTest
from indep.data.reports import DataReport
from indep.data.suggestions import Explanation, explain
from indep.data.verdicts import DataVerdict, Setting, p_text
from indep.errors import IndepError
from indep.structure.roles import known
from indep.structure.statements import has_hidden, independences


class FisherC(NamedTuple):
    """−2 Σ ln p over a basis set. If the graph is true it is χ², on twice the number of claims."""

    statistic: float
    dof: int
    p_value: float

    @classmethod
    def of(cls, verdicts: Iterable[DataVerdict]) -> "FisherC | None":
        logs = [log(max(v.p_value, 1e-300)) for v in verdicts if v.p_value is not None]
        statistic, dof = abs(2 * sum(logs)), 2 * len(logs)
        return cls(statistic, dof, float(chdtrc(dof, statistic))) if logs else None


@dataclass(frozen=True, repr=False, kw_only=True)
class Audit(DataReport):
    """A `graph`'s testable implications, worst first, and the edges that would explain failures.

    Each verdict's claim is about one pair of nodes, and no pair comes twice. An audit of the basis
    set has `fisher_c`, and fails if that rejects the graph, even where no single claim does.
    """

    graph: Graph
    explanations: tuple[Explanation, ...] = ()
    fisher_c: FisherC | None = None

    @property
    def suggestions(self) -> tuple[Edge, ...]:
        """Edges to add, best first. Each explains failures that the ones before it leave."""
        return tuple(explanation.edge for explanation in self.explanations)

    @property
    def holds(self) -> bool | None:
        setting, c = self.setting, self.fisher_c
        if c and c.p_value <= setting.alpha and not setting.ignore_negligible:
            return False
        return super().holds

    def outcome(self) -> str:
        if not self.verdicts:
            return "The graph implies no independence among its observed nodes: nothing to test"
        return {
            True: "The data are consistent with the graph",
            False: "The data contradict the graph",
            None: "The data do not contradict the graph, but can't judge all of it",
        }[self.holds]

    def summary(self) -> str:
        return f"{self.outcome()}." + (f" Of {self.tally_text()}." if self.verdicts else "")

    def opening(self) -> list[Text]:
        if not (c := self.fisher_c):
            return [self.summary()]
        p = p_text(c.p_value) if c.p_value < 1e-300 else f"= {p_text(c.p_value)}"
        fit = f"Fisher's C over Shipley's basis set is {c.statistic:,.2f}"
        return [self.summary(), f"{fit} on {c.dof:,} degrees of freedom, p {p}."]

    def sections(self) -> Iterator[list[Block]]:
        yield from super().sections()
        if self.explanations:
            edges: list[Block] = [Table([each.cells() for each in self.explanations])]
            if rest := len(self.violations) - sum(len(each.claims) for each in self.explanations):
                edges.append(Sentence(f"… which leaves {rest:,} unexplained."))
            yield [Sentence("Edges that would explain this, best first:"), Indent(edges)]

    def json_facts(self) -> dict[str, Any]:
        return {
            **super().json_facts(),
            "graph": self.graph.to_dict(),
            "suggestions": list(map(list, self.suggestions)),
            "explanations": [explanation.to_dict() for explanation in self.explanations],
            "fisher_c": self.fisher_c._asdict() if self.fisher_c else None,
        }


def audit(
    g: GraphLike,
    data: Any,
    *,
    basis_set: bool = False,
    test: str | OwnTest = "auto",
    alpha: float = 0.05,
    correction: str = "holm",
    tolerance: float = 0.1,
    ignore_negligible: bool = False,
    categorical: Nodes = (),
    ordinal: Ordinal = (),
    continuous: Nodes = (),
    counts: Node | None = None,
    cluster: Node | None = None,
    sampling_weights: Node | None = None,
    observations: int | None = None,
    seed: int = 0,
) -> Audit:
    """Test a graph on data: one claim for each pair of observed nodes that can be separated.

    If the graph is true, the chance that any claim is contradicted is about `alpha` or less. The
    cost is one test for each pair. All keywords but the first also go to `check` with data.

    basis_set          give each pair its parents (Shipley's basis set), and add Fisher's C
    test               `auto`, `permutation`, `gcm`, `chi2`, `g`, `correlation`, or a function
    correction         for the number of claims: `holm`, `fdr` or `none`
    tolerance          a claim is consistent with the data if its effect is shown to be below this
    ignore_negligible  contradict a claim only if its effect is shown to be above the tolerance
    categorical        columns to take as categories, whatever they hold
    ordinal            columns whose labels have an order, or a mapping of each to its labels
    continuous         columns to take as numbers, however few their values
    counts             the column that says how often each row occurred; False if there is none
    cluster            the column that groups dependent rows, such as repeated measures
    sampling_weights   the column of a survey's weights
    observations       the sample size, if `data` is a covariance or correlation matrix
    seed               of the permutations

    >>> rows = [(a, b, a) for a in "xy" for b in "xy"] * 50
    >>> report = audit("A -> B -> C", dict(zip("ABC", zip(*rows))))
    >>> report.holds, report.suggestions
    (False, (('A', '->', 'C'),))
    """
    options = Options(
        test=test,
        alpha=alpha,
        correction=correction,
        tolerance=tolerance,
        ignore_negligible=ignore_negligible,
        categorical=categorical,
        ordinal=ordinal,
        continuous=continuous,
        counts=counts,
        cluster=cluster,
        sampling_weights=sampling_weights,
        observations=observations,
        seed=seed,
    )
    return _audit(_testable(as_graph(g)), data, options, basis_set)


def _audit(graph: Graph, data: Any, options: Options, basis_set: bool = False) -> Audit:
    claims = _basis_set(graph) if basis_set else independences(graph, "minimal")
    verdicts, setting = _test(graph, data, claims, options)
    return Audit(
        verdicts,
        "The graph",
        setting=setting,
        graph=graph,
        explanations=explain(graph, verdicts),
        fisher_c=FisherC.of(verdicts) if basis_set else None,
    )


def check_markov_data(
    graph: Graph, data: Any, property: str = "global", **options: Any
) -> DataReport:
    """Test the claims of one Markov property together. Too long a list is refused."""
    graph, chosen = _testable(graph), Options.of(options)
    if property == "minimal":
        return _audit(graph, data, chosen)
    claims = list(islice(independences(graph, property), limits.TESTED_CLAIMS.most + 1))
    limits.TESTED_CLAIMS.check(len(claims))
    verdicts, setting = _test(graph, data, claims, chosen)
    return DataReport(verdicts, f"The {property} Markov property", setting=setting)


def _testable(graph: Graph) -> Graph:
    limits.AUDITED_NODES.check(len(require(graph, "audit").observed))
    return graph


def _basis_set(graph: Graph) -> list[Claim]:
    """Each pair without an edge, given the parents of both. Its tests are independent."""
    dag = graph._member
    if graph.kind in ("mag", "pag") or dag.kind != "dag" or has_hidden(dag):
        raise IndepError(
            "Shipley's basis set is that of a DAG without latent nodes or selection; "
            "the default audit takes this graph"
        )
    parents = {node: dag.parents([node]) - dag.fixed for node in dag.observed}
    return [
        Claim.trusted(((u,), (v,), tuple(dag.ordered(parents[u] | parents[v]))))
        for u, v in combinations(dag.observed, 2)
        if u not in parents[v] and v not in parents[u]
    ]


def _test(
    graph: Graph, data: Any, claims: Iterable[Claim], options: Options
) -> tuple[tuple[DataVerdict, ...], Setting]:
    """The verdicts, worst first. Fixed and selected nodes are given, where their columns vary."""
    held = graph.ordered(graph.fixed | graph.selected)
    dataset = Dataset(data, graph.observed, options, optional=held)
    listed: Sequence[Claim] = list(claims)
    if varying := tuple(node for node in held if node in dataset.columns):
        listed = [Claim.trusted((*c.parts[:2], c.parts[2] + varying)) for c in listed]
    # A side that is determined by what is given has no noise to test. On categories the claim
    # still fails if the side is no such function; on numbers it would only measure the fit.
    determined = {claim for claim in listed if graph.deterministic and _is_determined(graph, claim)}
    listed = [
        claim
        for claim in listed
        if claim not in determined or all(dataset.columns[n].levels for n in claim.variables)
    ]
    setting = Setting.of(dataset, options)
    verdicts = [
        verdict
        for verdict in judge(dataset, listed, options, setting)
        if verdict.p_value is not None or verdict.claim not in determined
    ]
    verdicts.sort(key=lambda v: (v.p_value is None, v.p_value, -v.finding.strength))
    return tuple(verdicts), setting


def _is_determined(graph: Graph, claim: Claim) -> bool:
    settled = known(graph, claim.parts[2])
    return any(all(node in settled for node in side) for side in claim.parts[:2])
