"""Claims and Markov properties, checked on the numbers of a distribution.

The global property is exponentially long, but two theorems can stand in for it: in a DAG the
local property implies it, and in an undirected graph the pairwise one does if the distribution
is positive. Each is used only when its condition is established.
"""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from indep.core import words
from indep.core.claim import Claim
from indep.core.graph import Graph, GraphLike, as_graph
from indep.core.results import Report, Result, all_hold, decide
from indep.distributions.claims import TOLERANCE, Distribution, DistributionVerdict, Examiner
from indep.distributions.factorizing import Factorizing, check_factorization
from indep.errors import IndepError, TooLargeError
from indep.structure.imaps import basis
from indep.structure.statements import has_hidden, independences

GLOBAL = "The global Markov property"
COMPARED = ("pairwise", "local", "global")
OUTCOMES = {True: "holds", False: "fails", None: "undecided"}


def check_distribution(source: Distribution, claim: Claim, **options: Any) -> DistributionVerdict:
    """Compare P(x, y | z) with P(x | z) P(y | z) wherever P(z) > 0, up to the option `tolerance`.

    >>> from indep import check, example_model
    >>> print(check(example_model("xor"), "X _|_ Y | Z"))
    X ⊥ Y | Z fails in the distribution. The dependence is strongest here:
      P(X=0, Y=0 | Z=0)          = 0.5000
      P(X=0 | Z=0) P(Y=0 | Z=0)  = 0.2500
      conditional mutual information: 1 bit
    """
    return _examiner(source, options).verdict(claim)


def check_markov_distribution(
    graph: Graph, source: Distribution, property: str, **options: Any
) -> Report:
    examiner = _examiner(source, options)
    return check_property(examiner.matched(graph), examiner, property)


def _examiner(source: Distribution, options: dict[str, Any]) -> Examiner:
    if others := [name for name in options if name != "tolerance"]:
        raise IndepError(f"{', '.join(others)} does not apply when the source is a distribution")
    return Examiner(source, **options)


def check_property(graph: Graph, examiner: Examiner, property: str) -> Report:
    if property == "global":
        return _check_global(graph, examiner)
    return Report(_verdicts(graph, examiner, property), f"The {property} Markov property")


def _verdicts(graph: Graph, examiner: Examiner, property: str) -> tuple[DistributionVerdict, ...]:
    return examiner.verdicts(independences(graph, property), f"the {property} Markov property")


def _check_global(graph: Graph, examiner: Examiner) -> Report:
    if graph.kind != "undirected" and not has_hidden(graph):
        return _by_theorem(graph, examiner, "local", "In a DAG")
    if examiner.graph is not None and all(map(examiner.implied, basis(graph)[0])):
        return _by_own_graph(graph, examiner)
    if has_hidden(graph):
        return _one_by_one(graph, examiner, "With latent nodes or <-> edges no shortcut applies")
    if positive := examiner.positive(list(graph.nodes)):
        condition = "The distribution is positive, so"
        with suppress(TooLargeError):
            return _by_theorem(graph, examiner, "pairwise", condition)
        return _by_theorem(graph, examiner, "local", condition)  # n claims in place of n²
    zeros = f"The distribution {'may have' if positive is None else 'has'} zeros"
    return _one_by_one(graph, examiner, zeros)


def _by_theorem(graph: Graph, examiner: Examiner, property: str, condition: str) -> Report:
    verdicts = _verdicts(graph, examiner, property)
    note = f"{condition} the {property} property implies the global one, and was checked instead."
    report = Report(verdicts, GLOBAL, note)
    if not report.holds or all(verdict.exact for verdict in verdicts):
        return report
    # Conditioning on a rare event can blow a gap that is within the tolerance up to any size.
    return _one_by_one(graph, examiner, f"The {property} property holds only approximately")


def _one_by_one(graph: Graph, examiner: Examiner, why: str) -> Report:
    try:
        verdicts = _verdicts(graph, examiner, "global")
    except TooLargeError as error:
        # A short list can't establish the property, but one failure in it refutes it.
        for property in ("minimal",) if has_hidden(graph) else ("local", "minimal"):
            note = f"It fails already among the {property} statements, which are part of it."
            with suppress(TooLargeError):
                report = Report(_verdicts(graph, examiner, property), GLOBAL, note)
                if report.violations:
                    return report
        raise TooLargeError(f"{error}. {why}, so nothing shorter can stand in for it") from None
    return Report(verdicts, GLOBAL, f"{why}, so every separation was checked.")


def _by_own_graph(graph: Graph, examiner: Examiner) -> Report:
    """The model's graph has all of this graph's separations, so its numbers don't matter."""
    claims, which = basis(graph)
    note = f"The model's own graph implies {which}, and so has every separation of this graph."
    return Report(tuple(map(examiner.verdict, claims)), GLOBAL, note)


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

    def _row(self, name: str) -> tuple[str, str, str]:
        if name in self.skipped:
            return name, "skipped", self.skipped[name]
        report = self.reports[name]
        tally = words.count(len(report.verdicts), "claim")
        if (against := report.violations or report.undecided) and against[0].claim:
            tally = f"{len(against):,} of {tally}, such as {against[0].claim.text(6)}"
        return name, OUTCOMES[report.holds], tally

    def __str__(self) -> str:
        last = "factorization", OUTCOMES[self.factorization.holds], self.factorization.reason
        rows = [*map(self._row, COMPARED), last]
        finding = {True: "is", False: "is not", None: "may or may not be"}[self.holds]
        lines = [
            f"The distribution {finding} Markov with respect to the graph.",
            *words.columns(rows),
        ]
        if "global" in self.reports:
            lines.append(self.reports["global"].note)
        violations = (verdict for each in self.reports.values() for verdict in each.violations)
        if (violation := next(violations, None)) is not None:
            lines += ["", str(violation)]
        return "\n".join(lines)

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
    examiner = Examiner(source, tolerance)
    graph = examiner.matched(as_graph(g))
    reports, skipped = {}, {}
    for name in COMPARED:
        if name != "global" and has_hidden(graph):
            skipped[name] = "not defined with latent nodes or <-> edges"
            continue
        try:
            reports[name] = check_property(graph, examiner, name)
        except TooLargeError as error:
            skipped[name] = str(error)
    markov = reports["global"].holds if "global" in reports else None
    return PropertyComparison(graph, reports, skipped, check_factorization(graph, examiner, markov))
