"""Implications: a proof as a table, or a counterexample as a graph or as bars."""

from indep.core.phrases import names
from indep.figures.scene import FEW, Chart, View
from indep.figures.views import charts
from indep.figures.views.graphs import build_view
from indep.figures.views.separation import claim_scene
from indep.logic.implication import Implication

MOST_LINES = 30


@build_view.register
def _implication(result: Implication) -> View:
    claim = result.claim.phrase(FEW)
    if result.proof is not None:
        rows = [(f"{step.number}.", step.claim.phrase(FEW), step.reason) for step in result.proof]
        cut = f"the last {MOST_LINES} steps" if len(rows) > MOST_LINES else ""
        marks = charts.table(("", "claim", "reason"), rows[-MOST_LINES:], 3)
        return View([Chart(marks, claim + " follows", cut)])
    if result.counterexample is None:
        return View([Chart([], claim + " is undecided", result.remark)])
    title = claim + " does not follow"
    if result.graph is None or any(node not in result.graph for node in result.claim.variables):
        from indep.figures.views.models import distribution_bars  # which loads numpy

        order = names(result.counterexample.variables, 12)
        caption = "the premises hold in this distribution of " + order
        return View([Chart(distribution_bars(result.counterexample), title, caption)])
    scene = claim_scene(result.graph, result.claim)
    scene.title, scene.caption = title, "the premises hold in this graph\n" + scene.caption
    return View([scene])
