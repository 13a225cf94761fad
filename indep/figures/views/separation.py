"""Trails, active and blocked, and the verdicts, separators and blankets that they explain."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from indep.core import words
from indep.core.claim import Claim
from indep.core.graph import Graph, Node
from indep.core.phrases import Phrase, Text, join, name, names
from indep.figures.focus import MOST_SHOWN
from indep.figures.scene import FEW, Band, BandStyle, Region, Scene, Step, View, note
from indep.figures.views.graphs import build_view, first_few, shared_if_small
from indep.structure.blankets import Blanket
from indep.structure.blocking import Blocking
from indep.structure.question import Question
from indep.structure.repair import Repair
from indep.structure.separation import reachable
from indep.structure.separators import Constraints, Separator, Separators
from indep.structure.trails import Junction, Trail, Trails, member_note
from indep.structure.verdict import GraphVerdict, check_graph

MOST_IN_CAPTION = 12
_CONNECTED = {
    "undirected": "connected",
    "cyclic": "σ-connected",
    **dict.fromkeys(("admg", "mag", "pag"), "m-connected"),
}


def question_scene(question: Question, title: Text = "", caption: Text = "") -> Scene:
    """The graph with the question's nodes marked. Of a class of DAGs it shows the one asked."""
    scene = Scene(question.graph._oriented, title, caption)
    scene.mark(question.x + question.y, "asked")
    scene.mark(
        (n for n, why in question.known.items() if why in ("observed", "determined")), "given"
    )
    scene.mark(question.graph.fixed.intersection(question.given), "given")
    scene.focus = [*question.x, *question.y]
    return scene


def question_phrase(question: Question) -> Phrase:
    """`D and S given L`."""
    sides = [side for side in (question.x, question.y) if side]
    said = join(" and ", (_set(s) if len(s) > 1 and question.y else names(s, FEW) for s in sides))
    return said + " given " + names(question.given, FEW) if question.given else said


def _set(nodes: Sequence[Node], limit: int = FEW) -> Phrase:
    return Phrase("{", names(nodes, limit), "}")


def trail_phrase(trail: Trail) -> Phrase:
    """`D → G ← I → S`, short enough for a caption."""
    return trail.line(MOST_IN_CAPTION).phrase


def _in_member(question: Question) -> str:
    """A PAG is drawn with its own marks, so only a class of DAGs needs a word."""
    return member_note(question) if question.graph.partly_directed else ""


def junction_note(graph: Graph, junction: Junction) -> Phrase:
    """The state of a junction in two to four words."""
    state: Text
    if junction.descent:
        state = "opened by " + name(junction.opened_by)
    elif junction.observed:
        state = f"{junction.status}, but\nin its loop" if junction.in_loop else str(junction.status)
    else:
        state = "latent" if junction.node in graph.latent and junction.open else "unobserved"
    kind = f"{junction.kind},\n" if junction.directed else ""
    return Phrase("✗ " if junction.blocked else "", kind, state)


def show_trails(
    scene: Scene,
    trails: Sequence[Trail],
    blockers: Sequence[Junction] | None = None,
    style: BandStyle = "active",
) -> None:
    """Add bands, in `style` if open; frames at the `blockers` (by default all); and notes."""
    if blockers is None:
        blockers = [junction for trail in trails for junction in trail.blockers]
    said: dict[Node, tuple[Junction, str]] = {}
    for junction in blockers:
        said.setdefault(junction.node, (junction, "warning"))
    scene.blockers += said
    scene.bands += (Band(t.edges, style if t.active else "blocked") for t in trails)
    descents: list[Node] = []
    for trail in trails:
        active = trail.active
        for junction in trail.junctions:
            if active:
                said.setdefault(junction.node, (junction, "note"))
            elif len(trails) == 1 and junction.kind == "collider" and junction.open:
                said.setdefault(junction.node, (junction, "aside"))
            else:
                continue
            descents += junction.descent[::-1]
            if junction.descent and active:
                scene.bands.append(Band.along(junction.descent, "opening"))
    noted = {node for node, _ in scene.notes}
    scene.notes += (
        (node, note(junction_note(scene.graph, junction), look))
        for node, (junction, look) in said.items()
        if node not in noted
    )
    scene.steps += trail_steps(trails, opening=not scene.steps)
    ends = [trail.nodes[end] for trail in trails for end in (0, -1)]
    inward = [pair for trail in trails for pair in zip(trail.nodes, trail.nodes[::-1], strict=True)]
    scene.focus = [*ends, *scene.blockers, *chain(*inward), *descents, *(scene.focus or ())]


def trail_steps(trails: Sequence[Trail], opening: bool = True) -> Iterator[Step]:
    """The question, and then each junction in turn with the edges that meet there."""
    for trail in (trail for trail in trails if trail.junctions):
        title = question_phrase(trail.question)
        if opening:
            yield Step(title, "is any trail active?")
            opening = False
        for k, junction in enumerate(trail.junctions):
            if junction.open and MOST_SHOWN < k < len(trail.junctions) - MOST_SHOWN:
                continue  # it will be cropped
            edges = [*trail.edges[k : k + 2], *Band.along(junction.descent, "opening").edges]
            said = name(junction.node) + ": " + junction.phrase()
            yield Step(title, said, [junction.node], edges)


def trail_scene(trail: Trail, title: Text) -> Scene:
    state = "active" if trail.active else "blocked"
    caption = Phrase(state, _in_member(trail.question), ": ", trail_phrase(trail))
    scene = question_scene(trail.question, title, caption)
    scene.briefly[caption] = f"this trail is {state}{_in_member(trail.question)}"
    show_trails(scene, [trail])
    return scene


def sides(question: Question) -> list[Region]:
    """In an undirected graph, what x can reach and what y can."""
    graph, (x, y, given) = question.graph, question.sets
    return [
        Region(graph.ordered(reachable(graph, nodes, given=given).union(nodes)), style)
        for nodes, style in ((x, "near side"), (y, "far side"))
    ]


def _where_blocked(blocking: Blocking, nodes: Sequence[Node]) -> Phrase:
    count = len(blocking.trails)
    if not blocking.complete:
        return "every trail is blocked, at such nodes as " + names(nodes, FEW)
    if blocking.every_trail and count == 1:
        return "the only trail is blocked at " + names(nodes, 8)
    if len(nodes) > 8:
        where = "one of " + names(nodes, 6)
    else:
        where = join(" or ", (names(part) for part in (nodes[:-1], nodes[-1:]) if part))
    if blocking.every_trail:
        return f"each of the {count} trails is blocked at " + where
    below = ", or at a collider below" if blocking.reaches_below else ""
    return "every trail is blocked at " + where + below


def _blocked_scene(blocking: Blocking, title: Text) -> Scene:
    question = blocking.question
    scene = question_scene(question, title)
    if question.graph.kind == "undirected":
        scene.regions = sides(question)
        on_trails = (node for trail in blocking.trails for node in trail.nodes)
        scene.focus = [*(scene.focus or ()), *on_trails]
        scene.caption = "every path between the two sides meets " + names(question.known, FEW)
    else:
        show_trails(scene, blocking.trails, blocking.blockers)
        scene.caption = _where_blocked(blocking, scene.blockers) + _in_member(question)
    if not blocking.trails:
        scene.caption = "no trail joins them"
    if ends := blocking.known_ends:
        scene.notes += ((end, note(question.known[end], "warning")) for end in ends)
        why = join("; ", map(question.why_known, ends[:2])) + ", so it can't tell or learn more"
        scene.caption = why + "\nof the rest, " + scene.caption if blocking.trails else why
    return scene


def verdict_scene(verdict: GraphVerdict) -> Scene:
    if verdict.blocking is not None:
        return _blocked_scene(verdict.blocking, verdict.claim.independence.phrase(FEW))
    assert verdict.witness is not None
    connected = _CONNECTED.get(verdict.graph.kind, "d-connected")
    as_put = Question(verdict.graph, *verdict.claim.parts)
    return trail_scene(verdict.witness, question_phrase(as_put) + f": {connected}")


def claim_scene(graph: Graph, claim: Claim) -> Scene:
    return verdict_scene(check_graph(graph, claim))


@build_view.register
def _verdict(verdict: GraphVerdict) -> View:
    return View([verdict_scene(verdict)])


@build_view.register
def _trail(trail: Trail) -> View:
    return View([trail_scene(trail, "A trail between " + question_phrase(trail.question))])


@build_view.register
def _trails(trails: Trails) -> View:
    question = trails.question
    kind = "Active trails" if trails.only_active else "Trails"
    shown, more = first_few(trails)
    scenes = [trail_scene(trail, "") for trail in shown]
    scenes = scenes or [question_scene(question, "", "there are none")]
    title = f"{kind} between " + question_phrase(question)
    return View(scenes, title, more, shared=shared_if_small(scenes[0].graph))


def _obstacle_scene(constraints: Constraints) -> Scene:
    question, graph = constraints.question, constraints.question.graph
    title = Phrase("No set separates ", names(question.x, FEW), " from ", names(question.y, FEW))
    scene = question_scene(question, title)
    if (trail := constraints.obstacle) is not None:
        show_trails(scene, [trail])
        scene.bands = scene.bands[:1]
        scene.steps = []
        reasons = {
            j.node: f"{j.kind},\nopen either way"
            if j.kind == "collider" or j.in_loop
            else f"{j.kind},\n{'latent' if j.node in graph.latent else 'excluded'}"
            for j in trail.junctions
        }
        scene.notes = [(node, note(reason)) for node, reason in reasons.items()]
        opening = "in the way: " if trail.junctions else "they are adjacent: "
        scene.caption = opening + trail_phrase(trail)
    return scene


def _separator_scene(question: Question, nodes: Iterable[Node]) -> Scene:
    given = question.graph.ordered(list(nodes))
    return claim_scene(question.graph, Claim(question.x, question.y, given))


@build_view.register
def _separator(found: Separator) -> View:
    if found.nodes is None:
        return View([_obstacle_scene(found.constraints)])
    question = found.constraints.question
    scene = _separator_scene(question, found.nodes)
    opening: Text = "the empty set separates them"
    if found.nodes:
        kind = "smallest" if found.smallest else "minimal"
        opening = f"{kind} separator: " + _set(question.graph.ordered(found.nodes), 8)
    scene.caption = Phrase(opening, "\n", scene.caption)
    return View([scene])


@build_view.register
def _separators(found: Separators) -> View:
    question = found.constraints.question
    shown, more = first_few(found)
    if not shown:
        return View([_obstacle_scene(found.constraints)])
    scenes = [_separator_scene(question, nodes) for nodes in shown]
    x, y = names(question.x, FEW), names(question.y, FEW)
    title = Phrase("Minimal sets that separate ", x, " from ", y)
    return View(scenes, title, more, shared=scenes[0].graph)


@build_view.register
def _repair(repair: Repair) -> View:
    graph, before = repair.graph, claim_scene(repair.graph, repair.original)
    if repair.claim is None:
        x, y, _ = map(list, repair.original.parts)
        obstacle = _obstacle_scene(Constraints.of(graph, x, y, (), ()))
        return View([before, obstacle], shared=before.graph)
    if not repair.add and not repair.drop:
        return View([before])
    title = "To make it hold, " + repair.changes()
    after = claim_scene(graph, repair.claim)
    return View([before, after], title, shared=before.graph, sequence=True)


@build_view.register
def _blanket(blanket: Blanket) -> View:
    graph, claim, x = blanket.graph, blanket.claim, names(blanket.x, FEW)
    scene = Scene(graph, "Markov blanket of " + x)
    scene.caption = claim.phrase(FEW) if claim else "no node is outside it"
    if claim and len(claim.parts[1]) >= FEW:
        _, others, given = claim.parts
        scene.caption = x + f" ⊥ all {words.count(len(others), 'other node')}"
        if given:
            scene.caption += " | " + names(given, 8)
    links = [node for member in blanket.members if member.trail for node in member.trail.nodes]
    scene.focus = [*blanket.x, *blanket.roles, *links]
    inside = set(scene.focus)
    scene.mark(blanket.x, "asked")
    scene.mark(blanket.roles, "given")
    scene.mark((node for node in graph.nodes if node not in inside), "faded")
    scene.notes = [(node, note(role)) for node, role in blanket.roles.items()]
    return View([scene])
