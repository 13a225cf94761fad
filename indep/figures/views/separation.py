"""Trails, active and blocked, and the verdicts, separators and blankets that they explain."""

from collections.abc import Iterable, Sequence
from itertools import chain

from indep.core import words
from indep.core.claim import Claim
from indep.core.graph import Graph, Node
from indep.figures.scene import Band, Region, Scene, View, label, listed, note, stated
from indep.figures.views.graphs import build_view, first_few, shared_if_small
from indep.structure.blankets import Blanket
from indep.structure.blocking import Blocking
from indep.structure.question import Question
from indep.structure.repair import Repair
from indep.structure.separators import Constraints, Separator, Separators
from indep.structure.trails import ARROWS, Junction, Trail, Trails, member_note
from indep.structure.verdict import GraphVerdict, check_graph

MOST_IN_CAPTION = 12
_CONNECTED = {"undirected": "connected", "admg": "m-connected"}


def posed(question: Question, title: str = "", caption: str = "") -> Scene:
    """The graph with the question's nodes marked. Of a class of DAGs it shows the one asked."""
    scene = Scene(question.graph._member, title, caption)
    scene.mark(question.x + question.y, "asked")
    scene.mark(question.given, "given")
    scene.matter = [*question.x, *question.y]
    return scene


def asked(question: Question) -> str:
    """`D and S given L`."""
    x, y, given = (listed(question.graph, part) for part in question.sets)
    if max(len(question.x), len(question.y)) > 1 and y:
        x, y = (f"{{{s}}}" if len(p) > 1 else s for s, p in ((x, question.x), (y, question.y)))
    return x + f" and {y}" * bool(y) + f" given {given}" * bool(given)


def path(trail: Trail) -> str:
    graph, nodes, marks = trail.question.graph, trail.nodes, trail.marks

    def steps(places: Iterable[int]) -> str:
        return "".join(f" {ARROWS[marks[k - 1]]} {label(graph, nodes[k])}" for k in places)

    if len(nodes) <= MOST_IN_CAPTION:
        return label(graph, nodes[0]) + steps(range(1, len(nodes)))
    return (
        f"{label(graph, nodes[0])}{steps(range(1, 4))} …{steps(range(len(nodes) - 3, len(nodes)))}"
    )


def reason(graph: Graph, junction: Junction) -> str:
    """`Junction.why` in two to four words."""
    if junction.descent:
        state = f"opened by {label(graph, junction.opened_by)}"
    elif junction.observed:
        state = "observed"
    else:
        state = "latent" if junction.node in graph.latent and junction.open else "unobserved"
    kind = "" if graph.kind == "undirected" else f"{junction.kind},\n"
    return "✗ " * junction.blocked + kind + state


def show_trails(
    scene: Scene, trails: Sequence[Trail], blockers: Sequence[Junction] | None = None
) -> None:
    """Add bands, frames at the `blockers` (by default all), and one reason to a node."""
    if blockers is None:
        blockers = [junction for trail in trails for junction in trail.blockers]
    said = {junction.node: (junction, "warning") for junction in reversed(blockers)}
    said = {junction.node: said[junction.node] for junction in blockers}
    scene.blockers += said
    scene.bands += (Band(t.edges, "active" if t.active else "blocked") for t in trails)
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
    scene.notes += ((node, note(reason(scene.graph, j), look)) for node, (j, look) in said.items())
    ends = [trail.nodes[end] for trail in trails for end in (0, -1)]
    inward = [pair for trail in trails for pair in zip(trail.nodes, trail.nodes[::-1], strict=True)]
    scene.matter = [*ends, *scene.blockers, *chain(*inward), *descents, *(scene.matter or ())]


def trail_scene(trail: Trail, title: str) -> Scene:
    state = "active" if trail.active else "blocked"
    scene = posed(trail.question, title, f"{state}{member_note(trail.question)}: {path(trail)}")
    show_trails(scene, [trail])
    return scene


def sides(question: Question) -> list[Region]:
    """In an undirected graph, what x can reach and what y can."""
    graph, (x, y, given) = question.graph, question.sets
    return [
        Region(graph.ordered(graph._kernel.reachable(nodes, given).union(nodes)), style)
        for nodes, style in ((x, "near side"), (y, "far side"))
    ]


def _where_blocked(blocking: Blocking, scene: Scene) -> str:
    graph, nodes, count = blocking.question.graph, scene.blockers, len(blocking.trails)
    if not blocking.complete:
        return f"every trail is blocked, at such nodes as {listed(graph, nodes)}"
    if blocking.every_trail and count == 1:
        return f"the only trail is blocked at {listed(graph, nodes, 8)}"
    if len(nodes) > 8:
        where = f"one of {listed(graph, nodes, 7)}"
    else:
        where = " or ".join(listed(graph, part, 8) for part in (nodes[:-1], nodes[-1:]) if part)
    if blocking.every_trail:
        return f"each of the {count} trails is blocked at {where}"
    below = ", or at a collider below" * blocking.reaches_below
    return f"every trail is blocked at {where}{below}"


def _blocked_scene(blocking: Blocking, title: str) -> Scene:
    question, graph = blocking.question, blocking.question.graph
    scene, count = posed(question, title), len(blocking.trails)
    if graph.kind == "undirected":
        scene.regions = sides(question)
        on_trails = (node for trail in blocking.trails for node in trail.nodes)
        scene.matter = [*(scene.matter or ()), *on_trails]
        scene.caption = f"every path between the two sides meets {listed(graph, question.given)}"
    else:
        show_trails(scene, blocking.trails, blocking.blockers)
        scene.caption = _where_blocked(blocking, scene) + member_note(question)
    if not count:
        scene.caption = "no trail joins them"
    return scene


def verdict_scene(verdict: GraphVerdict) -> Scene:
    if verdict.blocking is not None:
        return _blocked_scene(verdict.blocking, stated(verdict.graph, verdict.claim.independence))
    assert verdict.witness is not None
    connected = _CONNECTED.get(verdict.graph.kind, "d-connected")
    as_put = Question(verdict.graph, *verdict.claim.parts)
    return trail_scene(verdict.witness, f"{asked(as_put)}: {connected}")


def claim_scene(graph: Graph, claim: Claim) -> Scene:
    return verdict_scene(check_graph(graph, claim))


@build_view.register
def _verdict(verdict: GraphVerdict) -> View:
    return View([verdict_scene(verdict)])


@build_view.register
def _trail(trail: Trail) -> View:
    return View([trail_scene(trail, f"A trail between {asked(trail.question)}")])


@build_view.register
def _trails(trails: Trails) -> View:
    question = trails.question
    title = f"{'Active trails' if trails.only_active else 'Trails'} between {asked(question)}"
    shown, more = first_few(trails)
    scenes = [trail_scene(trail, "") for trail in shown] or [posed(question, "", "there are none")]
    return View(scenes, title, more, stage=shared_if_small(question.graph._member))


def _obstacle_scene(constraints: Constraints) -> Scene:
    question, graph = constraints.question, constraints.question.graph
    x, y = listed(graph, question.x), listed(graph, question.y)
    scene = posed(question, f"No set separates {x} from {y}")
    if (trail := constraints.obstacle) is not None:
        show_trails(scene, [trail])
        scene.bands = scene.bands[:1]
        excuses = {
            j.node: "collider,\nopen either way"
            if j.kind == "collider"
            else f"{j.kind},\n{'latent' if j.node in graph.latent else 'excluded'}"
            for j in trail.junctions
        }
        scene.notes = [(node, note(excuse)) for node, excuse in excuses.items()]
        scene.caption = f"{'in the way' if trail.junctions else 'they are adjacent'}: {path(trail)}"
    return scene


def _separator_scene(question: Question, nodes: Iterable[Node]) -> Scene:
    given = question.graph.ordered(list(nodes))
    return claim_scene(question.graph, Claim(question.x, question.y, given))


@build_view.register
def _separator(found: Separator) -> View:
    if found.nodes is None:
        return View([_obstacle_scene(found.constraints)])
    scene = _separator_scene(found.constraints.question, found.nodes)
    kind = "smallest" if found.smallest else "minimal"
    members = listed(scene.graph, scene.graph.ordered(found.nodes), 8)
    opening = f"{kind} separator: {{{members}}}" if members else "the empty set separates them"
    scene.caption = f"{opening}\n{scene.caption}"
    return View([scene])


@build_view.register
def _separators(found: Separators) -> View:
    question, graph = found.constraints.question, found.constraints.question.graph
    shown, more = first_few(found)
    if not shown:
        return View([_obstacle_scene(found.constraints)])
    scenes = [_separator_scene(question, nodes) for nodes in shown]
    title = (
        f"Minimal sets that separate {listed(graph, question.x)} from {listed(graph, question.y)}"
    )
    return View(scenes, title, more, stage=graph._member)


@build_view.register
def _repair(repair: Repair) -> View:
    graph, before = repair.graph, claim_scene(repair.graph, repair.original)
    if repair.claim is None:
        x, y, _ = map(list, repair.original.parts)
        return View(
            [before, _obstacle_scene(Constraints.of(graph, x, y, (), ()))], stage=graph._member
        )
    if not repair.add and not repair.drop:
        return View([before])
    changes = [
        f"{verb} {listed(graph, graph.ordered(nodes))}"
        for verb, nodes in (("add", repair.add), ("drop", repair.drop))
        if nodes
    ]
    title = f"To make it hold, {' and '.join(changes)}"
    return View(
        [before, claim_scene(graph, repair.claim)], title, stage=graph._member, sequence=True
    )


@build_view.register
def _blanket(blanket: Blanket) -> View:
    graph, claim = blanket.graph, blanket.claim
    scene = Scene(graph, f"Markov blanket of {listed(graph, blanket.x)}")
    scene.caption = stated(graph, claim) if claim else "no node is outside it"
    if claim and len(claim.parts[1]) > 4:
        shield = listed(graph, claim.parts[2], 8)
        rest = words.count(len(claim.parts[1]), "other node")
        scene.caption = f"{listed(graph, blanket.x)} ⊥ all {rest}{' | ' * bool(shield)}{shield}"
    links = [node for member in blanket.members if member.trail for node in member.trail.nodes]
    scene.matter = [*blanket.x, *blanket.roles, *links]
    inside = set(scene.matter)
    scene.mark(blanket.x, "asked")
    scene.mark(blanket.roles, "given")
    scene.mark((node for node in graph.nodes if node not in inside), "faded")
    scene.notes = [(node, note(role)) for node, role in blanket.roles.items()]
    return View([scene])
