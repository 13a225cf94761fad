"""Results that span graphs and numbers: confirmations, verdicts on distributions, implications."""

from indep.core.graph import Graph
from indep.distributions.boundaries import Boundary, MinimalIMap
from indep.distributions.claims import DistributionVerdict
from indep.distributions.confirm import Confirmation
from indep.distributions.faithfulness import Faithfulness
from indep.distributions.markov import COMPARED, OUTCOMES, PropertyComparison
from indep.figures import lettering
from indep.figures.scene import Chart, Scene, View, listed, stated
from indep.figures.views import charts
from indep.figures.views.graphs import build_view, first_few, shared_if_small
from indep.figures.views.numbers import assigned, distribution_bars
from indep.figures.views.separation import claim_scene, verdict_scene
from indep.figures.views.statements import statement_scene
from indep.logic.implication import Implication
from indep.models.dependence import TableDependence

MOST_LINES = 30
_UNLABELLED = Graph()


@build_view.register
def _confirmation(result: Confirmation) -> View:
    scene = verdict_scene(result.structural)
    zero = "not zero" if result.covariance else "exactly zero"
    scene.caption += f"\nwith random parameters, the partial covariance is {zero}"
    return View([scene])


@build_view.register
def _in_distribution(verdict: DistributionVerdict) -> View:
    graph, measured = verdict.graph or _UNLABELLED, verdict.dependence
    title = f"{stated(graph, verdict.claim)} {OUTCOMES[verdict.holds]}"
    if isinstance(measured, TableDependence) and not verdict.independent:
        x, y, z = (
            assigned(graph, ((v, measured.cell[v]) for v in p)) for p in measured.claim.parts
        )
        chance, given = lettering.named("P"), f" | {z}" * bool(z)
        rows = [
            (f"{chance}({x}, {y}{given})", measured.joint),
            (f"{chance}({x}{given}) {chance}({y}{given})", measured.product),
        ]
        return View([Chart(charts.bars(rows, digits=3), title, "where the two differ most")])
    if verdict.independent is None or (measured and not verdict.independent):
        caption = lettering.plain(measured.worst()[0] if measured else verdict.refusal)
    else:
        caption = (
            "the numbers show it" if measured else "the graph implies it, whatever the numbers"
        )
    if verdict.graph is None:
        return View([Chart([], title, caption)])
    scene = claim_scene(graph, verdict.claim)
    scene.title, scene.caption = title, f"{caption}\nin the graph, {scene.caption}"
    return View([scene])


@build_view.register
def _properties(result: PropertyComparison) -> View:
    graph, scenes = result.graph._member, []
    for name in COMPARED:
        report = result.reports.get(name)
        verdicts = (
            () if report is None else report.violations or report.undecided or report.verdicts
        )
        scene = Scene(graph)
        if verdicts and (claim := verdicts[0].claim):
            scene = statement_scene(graph, claim)
            scene.caption = (
                f"{'broken:' if verdicts[0].holds is False else 'such as'} {scene.caption}"
            )
        outcome = "skipped" if report is None else OUTCOMES[report.holds]
        scene.title = f"{name.capitalize()}: {outcome}"
        scenes.append(scene)
    caption = f"factorization over the graph {OUTCOMES[result.factorization.holds]}"
    return View(scenes, caption=caption, stage=graph)


@build_view.register
def _faithfulness(result: Faithfulness) -> View:
    graph, finding = result.graph, str(result).partition(".\n")[0]
    missed, more = first_few(result.missed)
    scenes = [claim_scene(graph, claim) for claim in missed]
    for scene, claim in zip(scenes, missed, strict=True):
        scene.title = f"{stated(graph, claim)} holds"
        scene.caption = f"yet this trail is {scene.caption}"
    return View(scenes or [Scene(graph)], finding, more, stage=shared_if_small(graph._member))


@build_view.register
def _imap(result: MinimalIMap) -> View:
    graph, optional = result.graph, {frozenset(pair) for pair in result.replaceable}
    lines = [f"for the order {listed(graph, result.order, 12)}"] if result.order else []
    lines += ["another minimal I-map does without each thick edge"] * bool(optional)
    scene = Scene(graph, "A minimal I-map", "\n".join(lines))
    scene.edge_looks = {e: ("turned",) for e in graph.edges if frozenset(e[::2]) in optional}
    return View([scene])


@build_view.register
def _boundary(result: Boundary) -> View:
    """A boundary comes with no graph, so x is joined to its members and no more is claimed."""
    boundaries, more = first_few([result.members, *result.alternatives])
    scenes = []
    for members in boundaries:
        star = Graph([(x, "--", member) for x in result.x for member in members], nodes=result.x)
        scenes.append(scene := Scene(star, caption=f"{{{listed(star, members, 8)}}}"))
        scene.mark(result.x, "asked")
        scene.mark(members, "given")
    noun = "boundary" if result.unique else "boundaries"
    return View(scenes, f"Markov {noun} of {listed(_UNLABELLED, result.x)}", more)


@build_view.register
def _implication(result: Implication) -> View:
    claim = stated(_UNLABELLED, result.claim)
    if result.proof is not None:
        steps = result.proof.steps
        rows = [
            (f"{k}.", stated(_UNLABELLED, step.claim), lettering.plain(step.reason))
            for k, step in enumerate(steps, 1)
        ]
        cut = f"the last {MOST_LINES} steps" if len(rows) > MOST_LINES else ""
        marks = charts.table(("", "claim", "reason"), rows[-MOST_LINES:], 3)
        return View([Chart(marks, f"{claim} follows", cut)])
    if result.counterexample is None:
        note = lettering.plain(result.note)
        return View([Chart([], f"{claim} {'follows' if result.holds else 'is undecided'}", note)])
    title = f"{claim} does not follow"
    if result.graph is None or any(node not in result.graph for node in result.claim.variables):
        order = listed(_UNLABELLED, result.counterexample.variables, 12)
        caption = f"the premises hold in this distribution of {order}"
        return View([Chart(distribution_bars(result.counterexample), title, caption)])
    scene = claim_scene(result.graph, result.claim)
    scene.title, scene.caption = title, f"the premises hold in this graph\n{scene.caption}"
    return View([scene])
