"""What data say of a claim, and of several."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, get_args

import pandas as pd

from indep.core import words
from indep.core.cells import guarded
from indep.core.claim import Claim
from indep.core.graph import Node
from indep.core.results import Report, Verdict
from indep.data.continuous import CORRELATION, COVARIANCE
from indep.data.dataset import Dataset
from indep.data.findings import Effect
from indep.data.options import Options

Status = Literal["contradicted", "inconclusive", "consistent", "untestable"]
STATUSES: tuple[Status, ...] = get_args(Status)

_COLUMNS = [
    *("claim", "x", "y", "given", "holds", "status", "p_value", "adjusted_p"),
    *("measure", "effect", "low", "high", "test", "statistic", "dof", "rows", "dropped", "caveat"),
]
_SIGHT = {
    COVARIANCE: "sees a trend or a U shape, not every dependence",
    CORRELATION: "sees only a linear dependence, and assumes a linear model",
}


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
    p_value: float | None
    adjusted_p: float | None
    statistic: float | None
    dof: float | None
    effect: Effect | None
    strength: float
    rows: int
    dropped: int
    caveat: str
    part: Claim | None
    tolerance: float
    count_column: Node | None
    all_types: Mapping[Node, str] = field(compare=False)

    @property
    def types(self) -> dict[Node, str]:
        """How each of the claim's columns was taken."""
        return {name: self.all_types[name] for name in self.claim.variables}

    def headline(self) -> str:
        finding = {
            "contradicted": "is contradicted by the data",
            "consistent": "is consistent with the data",
            "inconclusive": "is not contradicted, but the data are inconclusive",
            "untestable": "is untestable on these data",
        }[self.status]
        if not self.claim.negated:
            return f"{self.claim.text(12)} {finding}."
        outcome = {True: "holds", False: "fails", None: "is undecided"}[self.holds]
        return f"{self.claim.text(12)} {outcome}: the independence {finding}."

    def explanation(self) -> str:
        if self.caveat:
            return f"The reason: {self.caveat}."
        if self.effect is None or self.status == "contradicted":
            return ""
        if self.status == "consistent":
            return f"Any effect is below the tolerance of {self.tolerance:g}."
        return f"The effect could be as large as {self.effect.bound:.2f}."

    def evidence_rows(self) -> list[tuple[str, str]]:
        """The effect, the p-value and the test, in words. Empty if there was no test."""
        if self.effect is None:
            return []
        adjusted = f", adjusted {p_text(self.adjusted_p)}" * (self.adjusted_p != self.p_value)
        return [
            ("effect", f"{self.effect}" + (f" for {self.part.text(8)}" if self.part else "")),
            ("p", p_text(self.p_value) + adjusted),
            ("test", self.test if self.status == "contradicted" else _with_sight(self.test)),
        ]

    def __str__(self) -> str:
        dropped = f", after dropping {self.dropped:,} with missing values" * bool(self.dropped)
        rows = ("rows", f"{self.rows:,}{_counted(self.count_column)}{dropped}")
        table = words.columns([*self.evidence_rows(), rows, *_type_rows(self.types)])
        return "\n".join([f"{self.headline()} {self.explanation()}".rstrip(), *table])

    def figures(self) -> dict[str, Any]:
        """The facts that fit in one row of a table."""
        names = ("status", "p_value", "adjusted_p", "test", "statistic", "dof", "rows", "dropped")
        return {name: getattr(self, name) for name in (*names, "caveat")}

    def evidence(self) -> dict[str, Any]:
        return {
            **self.figures(),
            "effect": asdict(self.effect) if self.effect else None,
            "part": self.part.to_dict() if self.part else None,
            "types": {str(name): kind for name, kind in self.types.items()},
        }


@dataclass(frozen=True, repr=False)
class DataReport(Report):
    """Claims tested together. Its text shows `limit` of them, or with None all."""

    verdicts: tuple[DataVerdict, ...]
    alpha: float = 0.05
    tolerance: float = 0.1
    rows: int = 0
    count_column: Node | None = None
    types: Mapping[Node, str] = field(default_factory=dict, compare=False)
    limit: int | None = 15

    @staticmethod
    def facts(dataset: Dataset, options: Options) -> dict[str, Any]:
        """The fields that say how the tests were run."""
        return {
            "alpha": options.alpha,
            "tolerance": options.tolerance,
            "rows": dataset.rows,
            "count_column": dataset.count_column,
            "types": {name: column.describe() for name, column in dataset.columns.items()},
        }

    @property
    def tally(self) -> dict[Status, int]:
        """How many claims have each status."""
        counts = Counter(verdict.status for verdict in self.verdicts)
        return {status: counts[status] for status in STATUSES}

    def tally_text(self) -> str:
        counts = ", ".join(f"{n:,} {status}" for status, n in self.tally.items() if n)
        return f"{words.count(len(self.verdicts), 'claim')}: {counts}"

    def to_frame(self) -> pd.DataFrame:
        """A row for each claim, in the report's order."""
        return pd.DataFrame(map(_record, self.verdicts), columns=_COLUMNS)

    def to_csv(self) -> str:
        """`to_frame` as text, in which a spreadsheet takes no name for a formula."""
        frame = self.to_frame()
        for column in ("claim", "x", "y", "given", "caveat"):
            frame[column] = list(map(guarded, frame[column]))
        return frame.to_csv(index=False, lineterminator="\n")

    def sections(self) -> list[list[str]]:
        """The paragraphs between the summary and the method."""
        shown: Sequence[DataVerdict] = self.verdicts
        if self.limit is not None and len(shown) > self.limit:
            order = {False: 0, None: 1, True: 2}
            shown = sorted(shown, key=lambda verdict: order[verdict.holds])[: self.limit]
        header = ("claim", "status", "effect (bounds)", "adjusted p", "rows")
        table = words.columns([header, *map(_row, shown)]) if shown else []
        if rest := len(self.verdicts) - len(shown):
            table.append(f"  … and {rest:,} more; the JSON and the table of results hold them all.")
        return [table, [f"{v.claim.text(6)}: {v.caveat}." for v in shown if v.caveat]]

    def method(self) -> list[str]:
        tests = dict.fromkeys(v.test.partition(" (")[0] for v in self.verdicts if v.effect)
        dropped = max((verdict.dropped for verdict in self.verdicts), default=0)
        missing = f"; up to {dropped:,} dropped from a claim for missing values" * bool(dropped)
        table = [("rows", f"{self.rows:,}{_counted(self.count_column)}{missing}")]
        table += _type_rows(self.types)
        table += [("test", _with_sight(test)) for test in tests]
        if tests:
            table.append(("contradicted", f"p ≤ {self.alpha:g} after Holm's correction"))
            table.append(
                ("consistent", f"not so, and the effect is bounded below {self.tolerance:g}")
            )
        return words.columns(table, "")

    def __str__(self) -> str:
        paragraphs = [[self.summary()], *self.sections(), self.method()]
        return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)

    def json_facts(self) -> dict[str, Any]:
        return {
            **super().json_facts(),
            "tally": self.tally,
            "alpha": self.alpha,
            "tolerance": self.tolerance,
            "rows": self.rows,
            "count_column": self.count_column,
            "types": {str(name): kind for name, kind in self.types.items()},
        }


def p_text(p: float | None) -> str:
    return "" if p is None else "< 1e-300" if p < 1e-300 else f"{p:.2g}"


def _with_sight(test: str) -> str:
    return f"{test}, which {_SIGHT[test]}" if test in _SIGHT else test


def _row(v: DataVerdict) -> tuple[str, ...]:
    status = f"independence {v.status}" if v.claim.negated else v.status
    return v.claim.text(6), status, str(v.effect or ""), p_text(v.adjusted_p), f"{v.rows:,}"


def _record(v: DataVerdict) -> dict[str, Any]:
    x, y, given = map(words.names, v.claim.parts)
    record = v.figures() | {"claim": str(v.claim), "x": x, "y": y, "given": given, "holds": v.holds}
    if e := v.effect:
        record |= {"measure": e.name, "effect": e.size, "low": e.low, "high": e.high}
    return record


def _counted(column: Node | None) -> str:
    return "" if column is None else f", from the counts in {words.name(column)}"


def _type_rows(types: Mapping[Node, str]) -> list[tuple[str, str]]:
    """The columns of each type, with their numbers of categories."""
    listed: dict[str, list[str]] = {}
    for name, description in types.items():
        kind, space, levels = description.partition(" ")
        listed.setdefault(kind, []).append(words.name(name) + space + levels)
    return [
        (kind, ", ".join(names[:12]) + (f" and {len(names) - 12:,} more" * (len(names) > 12)))
        for kind, names in listed.items()
    ]
