"""What data say: the graph with its contradicted pairs, and the effects with their bounds."""

from collections.abc import Sequence

from indep.core import words
from indep.core.graph import Graph
from indep.data.auditing import Audit
from indep.data.verdicts import DataReport, DataVerdict
from indep.figures import lettering
from indep.figures.geometry import Box, Outline
from indep.figures.marks import Mark, Shape, Stroke, Text
from indep.figures.scene import Chart, Scene, View, label, stated
from indep.figures.views.charts import rectangle
from indep.figures.views.graphs import build_view

MOST_EFFECTS = 15
MOST_PAIRS = 6
AXIS = 200
ROW = 19
_MEASURES = {"r": "partial correlation", "w": "Cohen’s w"}
_SIGNS = {"->": "→", "--": "—", "<->": "↔"}


def _tick(value: float) -> str:
    return f"{value:z.2g}".replace("-", "−")


def _effects(graph: Graph, verdicts: Sequence[DataVerdict], tolerance: float) -> Chart:
    """A row for each claim, worst first. The tinted strip is the tolerance."""
    order = {"contradicted": 0, "inconclusive": 1, "consistent": 2, "untestable": 3}
    shown = sorted(verdicts, key=lambda verdict: order[verdict.status])[:MOST_EFFECTS]
    effects = [verdict.effect for verdict in shown if verdict.effect]
    reach = max([1.5 * tolerance, 0.01, *(effect.bound for effect in effects)])
    step = next(
        (s for s in (0.01, 0.02, 0.05, 0.1, 0.2, 0.25, 0.5, 1) if reach <= 3 * s), reach / 2
    )
    steps = int(-(-reach // step))
    first = -steps if any(effect.name == "r" for effect in effects) else 0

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
        marks += [Text(at + 12j, _tick(k * step), ("cell", "aside"))] * (not first or k % 2 == 0)
    for row, verdict in enumerate(shown):
        y, failed = ROW * row, verdict.status == "contradicted"
        marks.append(Text(complex(-12, y), stated(graph, verdict.claim, 3), ("cell",), "right"))
        status = ("cell", "warning" if failed else "aside")
        marks.append(Text(complex(AXIS + 12, y), "✗ " * failed + verdict.status, status, "left"))
        if effect := verdict.effect:
            look = ("bound", "failing") if failed else ("bound",)
            marks.append(Stroke((complex(x(effect.low), y), complex(x(effect.high), y)), look))
            dot = Outline(Box.at(complex(x(effect.size), y), 6, 6), 3)
            marks.append(Shape(dot, ("estimate", *look)))
    measures = " or ".join(dict.fromkeys(_MEASURES[effect.name] for effect in effects))
    caption = f"{measures}; the strip is the tolerance of {tolerance:g}" if measures else ""
    if rest := len(verdicts) - len(shown):
        caption += f"\nand {words.count(rest, 'more claim')}"
    return Chart(marks, "Effects, with their bounds", caption.strip())


@build_view.register
def _verdict(verdict: DataVerdict) -> View:
    return View([_effects(Graph(), [verdict], verdict.tolerance)])


@build_view.register
def _report(report: DataReport) -> View:
    chart = _effects(Graph(), report.verdicts, report.tolerance)
    return View([chart], caption=lettering.plain(report.summary().rstrip(".")))


@build_view.register
def _audit(audit: Audit) -> View:
    graph = audit.graph
    outcome = lettering.plain(audit.summary().partition(". ")[0].rstrip("."))
    if not audit.verdicts:
        return View([Scene(graph, caption=outcome)])
    failed = [verdict.claim.parts for verdict in audit.verdicts if verdict.holds is False]
    pairs = [(x[0], y[0]) for x, y, _ in failed]
    scene = Scene(graph, "Contradicted pairs" if pairs else "The graph", audit.tally_text())
    for u, v in pairs[:MOST_PAIRS]:
        scene.add((u, "--", v), "contradicted")
    if len(pairs) > MOST_PAIRS:
        scene.caption += f"\nthe {MOST_PAIRS} worst are drawn"
    if audit.suggestions:
        u, mark, v = audit.suggestions[0]
        scene.caption += f"\nbest edge to add: {label(graph, u)} {_SIGNS[mark]} {label(graph, v)}"
    if pairs:
        ends = [node for pair in pairs[:MOST_PAIRS] for node in pair]
        scene.matter = ends + [node for _, _, given in failed[:MOST_PAIRS] for node in given]
    return View(
        [scene, _effects(graph, audit.verdicts, audit.tolerance)], outcome, columns=2, spread=1.25
    )
