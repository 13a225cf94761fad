"""What data say of a claim."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from math import inf
from typing import Any, Literal, get_args

from indep.core import words
from indep.core.blocks import Block, Indent, Sentence, Table
from indep.core.claim import Claim
from indep.core.graph import Node
from indep.core.phrases import Phrase, Text, join, name
from indep.core.results import Verdict
from indep.data.columns import ColumnType
from indep.data.dataset import Dataset
from indep.data.findings import Effect, Finding, OddsRatio
from indep.data.options import Options

Status = Literal["contradicted", "inconclusive", "consistent", "untestable"]
STATUSES: tuple[Status, ...] = get_args(Status)

_OUTCOMES = {
    "contradicted": "is contradicted by the data",
    "consistent": "is consistent with the data",
    "inconclusive": "is not contradicted, but the data are inconclusive",
    "untestable": "is untestable on these data",
}


@dataclass(frozen=True)
class Setting:
    """How claims were tested. `design` names the columns of counts, weights and clusters."""

    alpha: float
    correction: str
    tolerance: float
    ignore_negligible: bool
    rows: int
    from_matrix: bool
    clusters: int | None
    design: Mapping[str, Node] = field(compare=False)
    types: Mapping[Node, ColumnType] = field(compare=False)

    @classmethod
    def of(cls, dataset: Dataset, options: Options) -> "Setting":
        return cls(
            options.alpha,
            options.correction,
            options.tolerance,
            options.ignore_negligible,
            dataset.rows.size,
            dataset.from_matrix,
            dataset.cluster_count,
            dataset.design,
            {node: column.type for node, column in dataset.columns.items()},
        )

    def row_phrase(self, rows: int) -> Phrase:
        said, design = Phrase(f"{rows:,}"), self.design
        if self.from_matrix:
            said += ", summed up in a matrix"
        if "counts" in design:
            said += ", from the counts in " + name(design["counts"])
        if "cluster" in design:
            said += f", in {self.clusters:,} clusters by " + name(design["cluster"])
        if "sampling_weights" in design:
            said += ", weighted by " + name(design["sampling_weights"])
        return said

    def type_rows(self, nodes: tuple[Node, ...]) -> Iterator[tuple[str, Phrase]]:
        """The columns of each type, with their numbers of categories."""
        listed: dict[str, list[Phrase]] = {}
        for node in nodes:
            kind, levels = self.types[node]
            listed.setdefault(kind, []).append(name(node) + (f" ({levels:,})" if levels else ""))
        for kind, columns in listed.items():
            shown, rest = words.first(columns, 12)
            yield kind, join(", ", shown) + (f" {words.more(rest)}" if rest else "")


@dataclass(frozen=True, repr=False)
class DataVerdict(Verdict):
    """A claim tested on data. `status` is about the independence, even if the claim negates it.

    contradicted  rejected: `adjusted_p`, which allows for the other claims, is at most alpha
    consistent    not rejected, and the effect's bounds are within `tolerance`
    inconclusive  not rejected, but the data leave room for a larger effect
    untestable    there is nothing to test, for the reason in `caveat`; the figures are None

    `rows` were used and `dropped` had missing values. For a claim about sets, `part` is the pair
    that the figures come from, if not from the whole.
    """

    claim: Claim
    status: Status
    test: str
    adjusted_p: float | None
    rows: int
    part: Claim | None
    finding: Finding
    scope: str
    setting: Setting

    @property
    def p_value(self) -> float | None:
        return self.finding.p_value

    @property
    def statistic(self) -> float | None:
        return self.finding.statistic

    @property
    def dof(self) -> float | None:
        return self.finding.dof

    @property
    def effect(self) -> Effect | None:
        return self.finding.effect

    @property
    def odds_ratio(self) -> OddsRatio | None:
        """For two binary variables."""
        return self.finding.odds_ratio

    @property
    def shape(self) -> str:
        """That of the dependence that was found, if it is not a trend."""
        return str(self.finding.shape)

    @property
    def caveat(self) -> str:
        return str(self.finding.caveat)

    @property
    def tolerance(self) -> float:
        return self.setting.tolerance

    @property
    def dropped(self) -> int:
        return self.setting.rows - self.rows

    @property
    def types(self) -> dict[Node, str]:
        """How each of the claim's columns was taken."""
        return {node: str(self.setting.types[node]) for node in self.claim.variables}

    def headline(self) -> Phrase:
        if not self.claim.negated:
            return self.claim.phrase(12) + f" {_OUTCOMES[self.status]}."
        outcome = {True: "holds", False: "fails", None: "is undecided"}[self.holds]
        return self.claim.phrase(12) + f" {outcome}: the independence {_OUTCOMES[self.status]}."

    def _explanation(self) -> Text:
        effect, tolerance = self.effect, self.tolerance
        if self.status == "contradicted":
            return ""
        if effect and effect.bound >= tolerance:
            return f" The effect could be as large as {effect.bound:.2f}."
        if self.finding.caveat:
            return " The reason: " + self.finding.caveat + "."
        if self.status == "consistent":
            return f" Any effect is below the tolerance of {tolerance:g}."
        return " The odds ratio could be far from 1."

    def evidence_rows(self) -> list[tuple[str, Text]]:
        """The effect, the p-value and the test, in words. Empty if there was no test."""
        return [] if self.p_value is None else list(self._evidence_rows())

    def _evidence_rows(self) -> Iterator[tuple[str, Text]]:
        if self.effect:
            shape = ", through " + self.finding.shape if self.finding.shape else ""
            part = " for " + self.part.phrase(8) if self.part else ""
            yield "effect", Phrase(str(self.effect), part, shape)
        if self.odds_ratio:
            yield "odds ratio", str(self.odds_ratio)
        adjusted = (
            "" if self.adjusted_p == self.p_value else f", adjusted {p_text(self.adjusted_p)}"
        )
        yield "p", p_text(self.p_value) + adjusted
        yield "test", self.test if self.status == "contradicted" else self.described_test()

    def described_test(self) -> str:
        return f"{self.test}, which {self.scope}" if self.scope else self.test

    def blocks(self) -> list[Block]:
        dropped = f", after dropping {self.dropped:,} with missing values" if self.dropped else ""
        rows = ("rows", self.setting.row_phrase(self.rows) + dropped)
        table = [*self.evidence_rows(), rows, *self.setting.type_rows(self.claim.variables)]
        return [Sentence(self.headline() + self._explanation()), Indent([Table(table)])]

    def figures(self) -> dict[str, Any]:
        """The facts that fit in one row of a table."""
        names = ("status", "p_value", "adjusted_p", "test", "statistic", "dof", "rows", "dropped")
        return {name: getattr(self, name) for name in (*names, "caveat", "shape")}

    def evidence(self) -> dict[str, Any]:
        odds = self.odds_ratio and {
            key: None if value == inf else value for key, value in asdict(self.odds_ratio).items()
        }
        return {
            **self.figures(),
            "effect": asdict(self.effect) if self.effect else None,
            "odds_ratio": odds,
            "part": self.part.to_dict() if self.part else None,
            "types": {str(node): kind for node, kind in self.types.items()},
        }


def p_text(p: float | None) -> str:
    return "" if p is None else "< 1e-300" if p < 1e-300 else f"{p:.2g}"
