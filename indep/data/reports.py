"""What data say of several claims, as text, as a frame and as a table for a paper."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from indep.core import typeset, words
from indep.core.blocks import Block, Indent, Sentence, Table
from indep.core.cells import guarded
from indep.core.graph import Node
from indep.core.phrases import Phrase, Text, join
from indep.core.results import Report
from indep.data.corrections import CORRECTIONS
from indep.data.findings import OddsRatio
from indep.data.verdicts import STATUSES, DataVerdict, Setting, Status, p_text

_COLUMNS = [
    *("claim", "x", "y", "given", "holds", "status", "p_value", "adjusted_p"),
    *("measure", "effect", "low", "high", "test", "statistic", "dof", "rows", "dropped", "caveat"),
    *("shape", "odds_ratio", "odds_low", "odds_high"),
]
_ROWS_TO_A_PAGE = 35


@dataclass(frozen=True, repr=False, kw_only=True)
class DataReport(Report):
    """Claims tested together. Its text shows `limit` of them, or with None all."""

    verdicts: tuple[DataVerdict, ...] = field(kw_only=False)
    setting: Setting
    limit: int | None = 15

    @property
    def rows(self) -> int:
        return self.setting.rows

    @property
    def types(self) -> dict[Node, str]:
        """How each column was taken."""
        return {node: str(kind) for node, kind in self.setting.types.items()}

    @property
    def tally(self) -> dict[Status, int]:
        """How many claims have each status."""
        counts = Counter(verdict.status for verdict in self.verdicts)
        return {status: counts[status] for status in STATUSES}

    def tally_text(self) -> str:
        counts = ", ".join(f"{n:,} {status}" for status, n in self.tally.items() if n)
        return f"{words.count(len(self.verdicts), 'claim')}: {counts}"

    def opening(self) -> list[Text]:
        """The sentences that sum it up."""
        return [self.summary()]

    def blocks(self) -> Iterator[Block]:
        yield from map(Sentence, self.opening())
        for section in self.sections():
            yield from (Sentence(), *section)
        yield from (Sentence(), Table(list(self._method())))

    def sections(self) -> Iterator[list[Block]]:
        """The paragraphs between the summary and the method."""
        shown: Sequence[DataVerdict] = self.verdicts
        rest = 0
        if self.limit is not None and len(shown) > self.limit:
            order = {False: 0, None: 1, True: 2}
            shown = sorted(shown, key=lambda verdict: order[verdict.holds])[: self.limit]
            rest = len(self.verdicts) - self.limit
        if shown:
            more = f"… {words.more(rest)}; the JSON and the table of results hold them all."
            table = _table(shown, 6, p_text)
            yield [Indent([table, Sentence(more)] if rest else [table])]
        if remarks := _remarks(shown, 6):
            yield list(map(Sentence, remarks))

    def _method(self) -> Iterator[tuple[str, Text]]:
        setting = self.setting
        dropped = max((verdict.dropped for verdict in self.verdicts), default=0)
        missing = f"; up to {dropped:,} dropped from a claim for missing values" if dropped else ""
        yield "rows", setting.row_phrase(setting.rows) + missing
        yield from setting.type_rows(tuple(setting.types))
        tests = dict.fromkeys(v.described_test() for v in self.verdicts if v.p_value is not None)
        yield from (("test", test) for test in tests)
        if tests:
            rule = f"p ≤ {setting.alpha:g} {CORRECTIONS[setting.correction].wording}"
            above = f", and the effect is bounded above {setting.tolerance:g}"
            yield "contradicted", rule + above if setting.ignore_negligible else rule
            small = f"not so, and the effect is bounded below {setting.tolerance:g}"
            if any(verdict.odds_ratio for verdict in self.verdicts):
                ratio = OddsRatio.tolerated(setting.tolerance)
                small += f", an odds ratio within {1 / ratio:.3g} to {ratio:.3g}"
            yield "consistent", small

    def to_frame(self) -> pd.DataFrame:
        """A row for each claim, in the report's order."""
        return pd.DataFrame(map(_record, self.verdicts), columns=_COLUMNS)

    def to_csv(self) -> str:
        """`to_frame` as text, in which a spreadsheet takes no name for a formula."""
        frame = self.to_frame()
        for column in ("claim", "x", "y", "given", "caveat"):
            frame[column] = list(map(guarded, frame[column]))
        return frame.to_csv(index=False, lineterminator="\n")

    def _for_print(self) -> tuple[list[Sequence[Text]], Phrase]:
        """The header and every claim's row, and the note that goes under them."""
        table = _table(self.verdicts, None, _printed_p)
        method = (f"{key.capitalize()}: " + Phrase(text) + "." for key, text in self._method())
        scale = "r is a partial correlation and w is Cohen's w."
        note = join(" ", [*self.opening(), scale, *_remarks(self.verdicts, None), *method])
        rows = [table.header, *table.rows]
        complete = not any(verdict.dropped for verdict in self.verdicts)  # the note has the rows
        return [row[:-1] if complete else row for row in rows], note

    def to_markdown(self) -> str:
        """A table of every claim, and a note on the method."""
        rows, note = self._for_print()
        lines = [f"| {' | '.join(map(_markdown, row))} |" for row in rows]
        return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:], "", _markdown(note)])

    def to_latex(self) -> str:
        """A table of every claim, and a note on the method. A long one needs `longtable`."""
        rows, note = self._for_print()
        # Braces keep a leading [ or * away from the \\ before it.
        header, *body = (" & ".join(f"{{{_latex(cell)}}}" for cell in row) + r" \\" for row in rows)
        long = len(body) > _ROWS_TO_A_PAGE
        environment = "longtable" if long else "tabular"
        return "\n".join(
            [
                *([r"% This needs \usepackage{longtable}."] if long else []),
                r"{\footnotesize\setlength{\tabcolsep}{3pt}\noindent",
                rf"\begin{{{environment}}}{{{'l' * len(rows[0])}}}",
                rf"\hline {header} \hline" + (r" \endhead" if long else ""),
                *body,
                rf"\hline \end{{{environment}}}",
                "",
                rf"\smallskip\noindent {_latex(note)}\par}}",
            ]
        )

    def json_facts(self) -> dict[str, Any]:
        setting = self.setting
        return {
            **super().json_facts(),
            "tally": self.tally,
            "alpha": setting.alpha,
            "correction": setting.correction,
            "tolerance": setting.tolerance,
            "ignore_negligible": setting.ignore_negligible,
            "rows": setting.rows,
            "count_column": setting.design.get("counts"),
            "cluster_column": setting.design.get("cluster"),
            "weight_column": setting.design.get("sampling_weights"),
            "types": {str(node): kind for node, kind in self.types.items()},
        }


def _table(
    verdicts: Sequence[DataVerdict], names: int | None, p: Callable[[float | None], str]
) -> Table:
    """The bounds go with p, so both it and the adjusted p are shown."""
    columns: dict[str, list[Text]] = {
        "claim": [v.claim.phrase(names) for v in verdicts],
        "status": [f"independence {v.status}" if v.claim.negated else v.status for v in verdicts],
        "effect (bounds)": [str(v.effect or "") for v in verdicts],
        "odds ratio": [str(v.odds_ratio or "") for v in verdicts],
        "p": [p(v.p_value) for v in verdicts],
        "adjusted p": [p(v.adjusted_p) for v in verdicts],
        "rows": [f"{v.rows:,}" for v in verdicts],
    }
    if not any(columns["odds ratio"]):
        del columns["odds ratio"]
    return Table(list(zip(*columns.values(), strict=True)), list(columns))


def _remarks(verdicts: Sequence[DataVerdict], names: int | None) -> list[Phrase]:
    """What a row's figures don't show: a shape of dependence, or why small bounds won't do."""
    remarks = []
    for verdict in verdicts:
        finding, claim = verdict.finding, verdict.claim.phrase(names)
        if finding.shape:
            remarks.append(claim + ": the effect is through " + finding.shape + ".")
        elif finding.caveat and not (finding.effect and finding.effect.bound >= verdict.tolerance):
            remarks.append(claim + ": " + finding.caveat + ".")
    return remarks


def _printed_p(p: float | None) -> str:
    return "" if p is None else "< 0.001" if p < 0.001 else f"{p:.3f}"


def _markdown(text: Text) -> str:
    def escape(plain: str) -> str:
        return re.sub(r"([\\`*_\[\]|~$&]|<(?! ))", r"\\\1", words.printable(plain))

    return Phrase(text).render(escape, lambda node: escape(str(node)))


def _latex(text: Text) -> str:
    """With a true minus in numbers, and the few signs that no name brings."""
    signs = str.maketrans({"²": "\ue000", "∞": "\ue001"})
    parts = (
        re.sub(r"(?<!\w)-(?=[0-9])", "−", part).translate(signs) if isinstance(part, str) else part
        for part in Phrase(text).parts
    )
    return (
        typeset.phrase_latex(Phrase(*parts))
        .replace("\ue000", "$^2$")
        .replace("\ue001", r"$\infty$")
    )


def _record(v: DataVerdict) -> dict[str, Any]:
    x, y, given = map(words.names, v.claim.parts)
    record = v.figures() | {"claim": str(v.claim), "x": x, "y": y, "given": given, "holds": v.holds}
    if e := v.effect:
        record |= {"measure": e.name, "effect": e.size, "low": e.low, "high": e.high}
    if odds := v.odds_ratio:
        record |= {"odds_ratio": odds.size, "odds_low": odds.low, "odds_high": odds.high}
    return record
