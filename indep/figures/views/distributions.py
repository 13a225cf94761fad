"""Results that span graphs and numbers: confirmations, verdicts on distributions, I-maps."""

from indep.core.graph import Graph
from indep.core.phrases import Phrase, Text, join, names
from indep.distributions.boundaries import Boundary, MinimalIMap
from indep.distributions.confirm import Confirmation
from indep.distributions.dependence import GaussianDependence, TableDependence
from indep.distributions.faithfulness import Faithfulness
from indep.distributions.markov import COMPARED, OUTCOMES, PropertyComparison
from indep.distributions.verdict import DistributionVerdict
from indep.figures.scene import FEW, Chart, Scene, View, labelled
from indep.figures.views import charts
from indep.figures.views.graphs import build_view, first_few, shared_if_small
from indep.figures.views.separation import claim_scene
from indep.figures.views.statements import statement_scene


@build_view.register
def _confirmation(result: Confirmation) -> View:
    view = build_view(result.structural)
    zero = "not zero" if result.covariance else "exactly zero"
    view.panels[-1].caption += f"\nwith random parameters, the partial covariance is {zero}"
    return view


@build_view.register
def _in_distribution(verdict: DistributionVerdict) -> View:
    graph, measured = verdict.graph or Graph(), verdict.dependence
    title = verdict.claim.phrase(FEW) + f" {OUTCOMES[verdict.holds]}"
    caption: Text = (
        "the numbers show it" if measured else "the graph implies it, whatever the numbers"
    )
    if verdict.independent is None:
        caption = verdict.refusal
    elif isinstance(measured, GaussianDependence) and not verdict.independent:
        caption = measured.worst().text
    elif isinstance(measured, TableDependence) and not verdict.independent:
        sides = (labelled(graph, side) for side in measured.sides())
        bars = charts.bars(
            list(zip(sides, (measured.joint, measured.product), strict=True)), digits=3
        )
        return View([Chart(bars, labelled(graph, title), "where the difference is plainest")])
    if verdict.graph is None:
        return View([Chart([], title, caption)])
    scene = claim_scene(graph, verdict.claim)
    scene.title, scene.caption = title, Phrase(caption, "\nin the graph, ", scene.caption)
    return View([scene])


@build_view.register
def _properties(result: PropertyComparison) -> View:
    graph, scenes = result.graph._oriented, []
    for name in COMPARED:
        report = result.reports.get(name)
        verdicts = (
            () if report is None else report.violations or report.undecided or report.verdicts
        )
        scene = Scene(graph)
        if verdicts and (claim := verdicts[0].claim):
            scene = statement_scene(graph, claim)
            scene.caption = (
                "broken: " if verdicts[0].holds is False else "such as "
            ) + scene.caption
        outcome = "skipped" if report is None else OUTCOMES[report.holds]
        scene.title = f"{name.capitalize()}: {outcome}"
        scenes.append(scene)
    caption = f"factorization over the graph {OUTCOMES[result.factorization.holds]}"
    return View(scenes, caption=caption, shared=graph)


@build_view.register
def _faithfulness(result: Faithfulness) -> View:
    graph, finding = result.graph, result.headline()
    missed, more = first_few(result.missed)
    scenes = [claim_scene(graph, claim) for claim in missed]
    for scene, claim in zip(scenes, missed, strict=True):
        scene.title = claim.phrase(FEW) + " holds"
        scene.caption = "yet this trail is " + scene.caption
    return View(scenes or [Scene(graph)], finding, more, shared=shared_if_small(graph._oriented))


@build_view.register
def _imap(result: MinimalIMap) -> View:
    graph, optional = result.graph, {frozenset(pair) for pair in result.replaceable}
    lines: list[Text] = ["for the order " + names(result.order, 12)] if result.order else []
    if optional:
        lines.append("another minimal I-map does without each thick edge")
    scene = Scene(graph, "A minimal I-map", join("\n", lines))
    scene.edge_looks = {e: ("turned",) for e in graph.edges if frozenset(e[::2]) in optional}
    return View([scene])


@build_view.register
def _boundary(result: Boundary) -> View:
    """A boundary comes with no graph, so x is joined to its members and no more is claimed."""
    boundaries, more = first_few([result.members, *result.alternatives])
    scenes = []
    for members in boundaries:
        star = Graph([(x, "--", member) for x in result.x for member in members], nodes=result.x)
        scenes.append(scene := Scene(star, caption=Phrase("{", names(members, 8), "}")))
        scene.mark(result.x, "asked")
        scene.mark(members, "given")
    noun = "boundary" if result.unique else "boundaries"
    return View(scenes, f"Markov {noun} of " + names(result.x, FEW), more)
