"""Adjustment: causal trails, biasing ones that are open or blocked, and the card of controls."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from indep.adjustment import reasons
from indep.adjustment.covariates import Covariates
from indep.adjustment.effect import Effect
from indep.adjustment.front_door import FrontDoor
from indep.adjustment.impasse import Impasse
from indep.adjustment.instruments import Instruments
from indep.adjustment.repair import Repair
from indep.adjustment.sets import AdjustmentSets
from indep.adjustment.verdict import AdjustmentVerdict, explain_adjustment, judge
from indep.core.blocks import TrailLine
from indep.core.graph import Edge, Graph, Node
from indep.core.phrases import Phrase, Text, name, names
from indep.figures.scene import FEW, Band, Scene, Step, View, note
from indep.figures.views.graphs import build_view, first_few, shared_if_small
from indep.structure.trails import Junction, Trail, member_note

MOST_TRAILS = 12  # of each state; their bands merge, so more would add little
MOST_IN_CAPTION = 8
LEGEND = {"causal": "causal", "biasing": "biasing, open", "blocked": "biasing, blocked"}


def _set(nodes: Sequence[Node]) -> Phrase:
    return Phrase("{", names(nodes, FEW), "}")


def _title(effect: Effect) -> Phrase:
    kind = "Direct" if effect.direct else "Total"
    return f"{kind} effect of " + names(effect.x, FEW) + " on " + names(effect.y, FEW)


def _path(trail: Trail) -> Phrase:
    return trail.line(MOST_IN_CAPTION).phrase + member_note(trail.question)


def _view(scenes: Sequence[Scene], title: Text = "", caption: Text = "") -> View:
    styles = {band.style for scene in scenes for band in scene.bands}
    legend: dict[str, str] = {style: text for style, text in LEGEND.items() if style in styles}
    shared = shared_if_small(scenes[0].graph) if len(scenes) > 1 else None
    return View(scenes, title, caption, shared=shared, legend=legend)


def effect_scene(effect: Effect, given: Iterable[Node], title: Text = "") -> Scene:
    """The graph with its causal trails, and the nodes that are asked about or adjusted for."""
    graph = effect.graph if effect.open_question else effect.graph._oriented
    scene, given = Scene(graph, title), list(given)
    scene.mark(effect.x + effect.y, "asked")
    scene.mark(given, "given")
    scene.focus = [*effect.x, *effect.y, *given]
    if not effect.open_question:
        tails = {*effect.x, *(() if effect.direct else effect.causal)}
        edges: list[Edge] = [
            graph.edge(u, graph._mark(u, v) if graph.kind == "pag" else "->", v)
            for v in effect.causal
            for u in graph.ordered(graph._member.parents([v]) & tails)
        ]
        scene.bands += [Band(edges, "causal")] if edges else []
        scene.focus = [*scene.focus, *effect.causal]
    return scene


def _say(scene: Scene, node: Node, text: Text, look: str = "note") -> None:
    if all(node != other for other, _ in scene.notes):
        scene.notes.append((node, note(text, look)))


def _open_collider(junction: Junction) -> Text:
    if junction.kind != "collider":
        return ""
    return "collider,\nopened" + (" by " + name(junction.opened_by) if junction.descent else "")


def _show_open(
    scene: Scene, trails: Sequence[Trail], words: Callable[[Junction], Text] = _open_collider
) -> None:
    for trail in trails:
        scene.bands.append(Band(trail.edges, "biasing"))
        for junction in trail.junctions:
            if text := words(junction):
                _say(scene, junction.node, text, "warning")
            if junction.descent and scene.graph.kind != "pag":
                scene.bands.append(Band.along(junction.descent, "opening"))
    on_trails = (node for trail in trails for node in trail.nodes)
    ends = (scene.focus or ())[:2]
    scene.focus = [*ends, *on_trails, *(scene.focus or ())]


def _show_blocked(scene: Scene, trails: Sequence[Trail]) -> None:
    """A blocked trail is drawn where no other is, and framed where it is blocked."""
    drawn = {edge for band in scene.bands for edge in band.edges}
    for trail in trails:
        scene.bands.insert(0, Band([e for e in trail.edges if e not in drawn], "blocked"))
        scene.blockers += (j.node for j in trail.blockers if j.node not in scene.blockers)
        scene.focus = [*(scene.focus or ()), *trail.nodes]


def _show_forbidden(scene: Scene, effect: Effect, nodes: Sequence[Node]) -> None:
    for node in nodes[:MOST_TRAILS]:
        _say(scene, node, "✗ " + effect.kinship(node).replace(" of ", " of\n"), "warning")
        if node in effect.causal:
            scene.blockers.append(node)
        scene.focus = [node, *reasons.causal_path(effect, node), *(scene.focus or ())]


def _steps(scene: Scene, effect: Effect, trail: Trail) -> list[Step]:
    """The causal trails, and then a biasing one, a junction for each click."""
    if not 0 < len(trail.junctions) <= MOST_TRAILS:
        return []
    causal = [edge for band in scene.bands if band.style == "causal" for edge in band.edges]
    steps = [Step(scene.title, "is a biasing trail open?", (), causal)]
    for k, junction in enumerate(trail.junctions):
        edges = [*trail.edges[k : k + 2], *Band.along(junction.descent, "opening").edges]
        said = name(junction.node) + ": " + junction.phrase(reasons.state(effect, junction))
        steps.append(Step(scene.title, said, [junction.node], edges))
    return steps


def impasse_scene(impasse: Impasse) -> Scene:
    admissible, effect = impasse.admissible, impasse.admissible.effect
    scene = effect_scene(effect, admissible.include, _title(effect) + ": no set works")
    if path := effect.open_question:
        edges = [e for e in scene.graph.edges if {e[0], e[2]} in map(set, path.steps)]
        scene.bands.append(Band(edges, "active"))
        scene.focus = path.nodes
        line = TrailLine(path.nodes, path.line().arrows, MOST_IN_CAPTION)
        scene.caption = "the graph leaves open what this path is: " + line.phrase
    elif (trail := impasse.trail) is None:
        _show_forbidden(scene, effect, admissible.forbidden)
        scene.caption = "must stay out: " + names(admissible.forbidden, FEW)
    elif effect.selection:
        _show_open(scene, [trail])
        scene.caption = "selection is linked to the outcome: " + _path(trail)
    else:
        _show_open(scene, [trail], lambda j: _open_collider(j) or impasse.excuse(j))
        scene.caption = "nothing can block " + _path(trail)
    return scene


def verdict_scene(verdict: AdjustmentVerdict) -> Scene:
    effect, given = verdict.effect, verdict.given
    if effect.open_question or (effect.selection and not (verdict.forbidden or verdict.witness)):
        scene = impasse_scene(Impasse(verdict.covariates.admissible))
        scene.mark(given, "given")
        return scene
    scene = effect_scene(effect, given, _title(effect))
    _show_forbidden(scene, effect, verdict.forbidden)
    _show_open(scene, list(islice(effect.biasing_trails(given), MOST_TRAILS)))
    blocked = verdict.closed_trails(MOST_TRAILS)
    if not blocked and verdict.holds:  # those that colliders block
        every = islice(effect.biasing_trails(None), 2)
        blocked = [Trail(effect.question(given), trail.ports) for trail in every]
    _show_blocked(scene, blocked)
    subject = "adjusting for " + _set(given)
    if verdict.holds:
        scene.caption = subject + " identifies it" if given else "no adjustment is needed"
    elif verdict.witness:
        opening = subject + " leaves open " if given else "without adjustment, this is open: "
        scene.caption = opening + _path(verdict.witness)
        scene.steps = _steps(scene, effect, verdict.witness)
    else:
        scene.caption = subject + " is wrong: " + names(verdict.forbidden, FEW) + " must stay out"
    return scene


@build_view.register
def _verdict(verdict: AdjustmentVerdict) -> View:
    return _view([verdict_scene(verdict)])


@build_view.register
def _impasse(impasse: Impasse) -> View:
    return _view([impasse_scene(impasse)])


@build_view.register
def _sets(sets: AdjustmentSets) -> View:
    if sets.impasse is not None:
        return _impasse(sets.impasse)
    effect, (shown, more) = sets.admissible.effect, first_few(sets)
    scenes = [verdict_scene(judge(effect, nodes)) for nodes in shown]
    if len(scenes) == 1:
        return _view(scenes, caption=more)
    for scene, nodes in zip(scenes, shown, strict=True):
        scene.title, scene.caption = "", _set(sets.item_data(nodes))
    return _view(scenes, _title(effect) + ": minimal adjustment sets", more)


@build_view.register
def _repair(repair: Repair) -> View:
    before = verdict_scene(judge(repair.effect, list(repair.given)))
    if repair.impasse is not None:
        return _view([before, impasse_scene(repair.impasse)])
    if not repair.changes():
        return _view([before])
    after = verdict_scene(judge(repair.effect, repair.nodes))
    before.title = after.title = ""
    return _view([before, after], _title(repair.effect) + ": " + repair.changes())


@build_view.register
def _covariates(covariates: Covariates) -> View:
    effect = covariates.admissible.effect
    scene = effect_scene(effect, covariates.given, _title(effect))
    for row in covariates.head()[0]:
        look = "warning" if row.advice == "must be out" else "note"
        scene.notes.append((row.node, note(row.role.replace(" of ", " of\n", 1), look)))
    return _view([scene])


@build_view.register
def _instruments(listing: Instruments) -> View:
    effect, (shown, more) = listing.effect, first_few(listing)
    scenes = []
    for instrument in shown:
        node, given = instrument
        scenes.append(scene := effect_scene(effect, given))
        scene.caption = "instrument: " + listing.item_phrase(instrument)
        scene.notes.append((node, note("instrument")))
        if trail := listing.relevance(instrument):
            scene.bands.append(Band(trail.edges, "active"))
            scene.focus = [*trail.nodes, *(scene.focus or ())]
        _show_open(scene, list(islice(effect.biasing_trails(given), 1)))
    title = _title(effect) + (": instruments" if scenes else ": no instrument")
    return _view(scenes or [effect_scene(effect, ())], title, more)


@build_view.register
def _front_door(found: FrontDoor) -> View:
    effect = found.effect
    scene = effect_scene(effect, (), _title(effect))
    if not effect.open_question:
        _show_open(scene, list(islice(effect.biasing_trails(()), 1)))
    nodes = effect.graph.ordered(list(found.nodes or ()))
    scene.notes += ((node, note("front door")) for node in nodes)
    scene.focus = [*effect.x, *effect.y, *nodes, *(scene.focus or ())]
    scene.caption = "front-door set: " + _set(nodes) if found.holds else "no front-door set"
    return _view([scene])


_ENDS = 'X [pos="0,0.9"]; Y [pos="1.8,0.9"]; '
_ABOVE = _ENDS + 'X -> Y; Z [pos="0.9,0"]; '
_SIDE = _ENDS + 'X -> Y; Z [pos="{},0"]; '
_MEDIATED = _ENDS + 'M [pos="0.9,0.9"]; Z [pos="0.9,0"]; X -> M -> Y; '
_CONTROLS = (
    _ABOVE + "X <- Z -> Y",
    _SIDE.format(0) + 'U [latent, pos="1.3,0"]; X <- Z <- U -> Y',
    _MEDIATED + "X <- Z -> M",
    _SIDE.format(1.8) + "Z -> Y",
    _SIDE.format(0) + "Z -> X",
    _SIDE.format(0) + "X -> Z",
    _ENDS + 'Z [pos="0.9,0"]; X -> Z -> Y',
    _MEDIATED + "M -> Z",
    _SIDE.format(1.8) + "Y -> Z",
    _ABOVE + "X -> Z <- Y",
    _ABOVE + 'U [latent, pos="1.8,0"]; X -> Z <- U -> Y',
    _ABOVE + 'U [latent, pos="0,0"]; V [latent, pos="1.8,0"]; X <- U -> Z <- V -> Y',
)


def controls_card() -> View:
    """Good, neutral and bad controls, to `draw`. Each title and verdict is computed."""
    scenes = []
    for text in _CONTROLS:
        verdict = explain_adjustment(Graph(text), "X", "Y", given="Z")
        row = next(row for row in verdict.covariates if row.node == "Z")
        scenes.append(scene := verdict_scene(verdict))
        scene.notes, scene.steps, scene.title = [], [], row.role.capitalize()
        scene.caption_look = ("caption", "verdict", "note" if verdict.holds else "warning")
        if row.advice == "harmless":
            scene.caption = f"neutral: {row.precision} precision"
        elif verdict.holds:
            scene.caption = "good: blocks a biasing trail"
        else:
            harm = "opens a biasing trail" if verdict.witness else "distorts the effect"
            scene.caption = f"bad: {harm}"
    title = "Should " + name("Z") + " be adjusted for?"
    said = "Good, neutral and bad controls."
    return View(scenes, title, legend=LEGEND, columns=3, one_by_one=True, description=said)
