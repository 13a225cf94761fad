"""What data say: the graph with its contradicted pairs, and the effects with their bounds."""

from collections.abc import Sequence
from math import ceil

from indep.core import words
from indep.core.graph import Graph
from indep.core.phrases import name
from indep.data import Audit, DataReport, DataVerdict
from indep.data.verdicts import STATUSES
from indep.figures.geometry import Box, Outline
from indep.figures.marks import Mark, Shape, Stroke, Text
from indep.figures.scene import Chart, Scene, View, labelled
from indep.figures.views.charts import rectangle
from indep.figures.views.graphs import build_view

MOST_EFFECTS = 15
MOST_PAIRS = 6
AXIS = 200
ROW = 19
_SIGNS = {"->": "→", "--": "—", "<->": "↔", "o-o": "o—o"}


def _tick(value: float) -> str:
    return f"{value:z.2g}".replace("-", "−")


def _effects(graph: Graph, verdicts: Sequence[DataVerdict], tolerance: float) -> Chart:
    """A row for each claim, worst first, on one scale: r if all have it, else w, which is |r|."""
    shown = sorted(verdicts, key=lambda verdict: STATUSES.index(verdict.status))[:MOST_EFFECTS]
    signed = all(verdict.effect.name == "r" for verdict in shown if verdict.effect)
    effects = [v.effect and (v.effect if signed else v.effect.unsigned()) for v in shown]
    reach = max([1.5 * tolerance, 0.01, *(effect.bound for effect in effects if effect)])
    step = next(
        (s for s in (0.01, 0.02, 0.05, 0.1, 0.2, 0.25, 0.5, 1) if reach <= 3 * s), reach / 2
    )
    steps = ceil(reach / step)
    first = -steps if signed else 0

    def x(value: float) -> float:
        return AXIS * (value / step - first) / (steps - first)

    top, bottom = -ROW * 0.6, ROW * (len(shown) - 0.4)
    left = x(max(-tolerance, first * step))
    marks: list[Mark] = [
        rectangle(left, top, x(tolerance) - left, bottom - top, "track"),
        Stroke((complex(x(0), top), complex(x(0), bottom)), ("rule",)),
        Stroke((complex(0, bottom), complex(AXIS, bottom)), ("rule",)),
    ]
    for k in range(first, steps + 1):
        at = complex(x(k * step), bottom)
        marks.append(Stroke((at, at + 3j), ("rule",)))
        if not signed or k % 2 == 0:
            marks.append(Text(at + 12j, _tick(k * step), ("cell", "aside")))
    for row, (verdict, effect) in enumerate(zip(shown, effects, strict=True)):
        y, failed = ROW * row, verdict.status == "contradicted"
        claim = labelled(graph, verdict.claim.phrase(3))
        marks.append(Text(complex(-12, y), claim, ("cell",), "right"))
        status, style = (f"✗ {verdict.status}", "warning") if failed else (verdict.status, "aside")
        marks.append(Text(complex(AXIS + 12, y), status, ("cell", style), "left"))
        if effect:
            look = ("bound", "failing") if failed else ("bound",)
            marks.append(Stroke((complex(x(effect.low), y), complex(x(effect.high), y)), look))
            dot = Outline(Box.at(complex(x(effect.size), y), 6, 6), 3)
            marks.append(Shape(dot, ("estimate", *look)))
    caption = []
    if any(effects):
        scale = "partial correlation" if signed else "Cohen’s w"
        caption.append(f"{scale}; the strip is the tolerance of {tolerance:g}")
    if rest := len(verdicts) - len(shown):
        caption.append(words.more(rest, "claim"))
    return Chart(marks, "Effects, with their bounds", "\n".join(caption))


@build_view.register
def _verdict(verdict: DataVerdict) -> View:
    return View([_effects(Graph(), [verdict], verdict.tolerance)])


@build_view.register
def _report(report: DataReport) -> View:
    chart = _effects(Graph(), report.verdicts, report.setting.tolerance)
    return View([chart], caption=report.summary().rstrip("."))


@build_view.register
def _audit(audit: Audit) -> View:
    graph = audit.graph
    if not audit.verdicts:
        return View([Scene(graph, caption=audit.outcome())])
    failed = [verdict.claim.parts for verdict in audit.verdicts if verdict.holds is False]
    drawn = failed[:MOST_PAIRS]
    scene = Scene(graph, "Contradicted pairs" if failed else "The graph", audit.tally_text())
    for (u,), (v,), _ in drawn:
        scene.add((u, "--", v), "contradicted")
    if len(failed) > MOST_PAIRS:
        scene.caption += f"\nthe {MOST_PAIRS} worst are drawn"
    if audit.suggestions:
        u, mark, v = audit.suggestions[0]
        scene.caption += "\nbest edge to add: " + name(u) + f" {_SIGNS[mark]} " + name(v)
    if failed:
        ends = [node for x, y, _ in drawn for node in x + y]
        scene.focus = ends + [node for _, _, given in drawn for node in given]
    effects = _effects(graph, audit.verdicts, audit.setting.tolerance)
    return View([scene, effects], audit.outcome(), columns=2, spread=1.25)
