"""Reference cards. Every verdict and every move on them is computed."""

from indep.core.claim import Claim
from indep.core.graph import Graph
from indep.figures.scene import FEW, BallMove, Scene, View
from indep.figures.views.ball import ball_move
from indep.figures.views.separation import question_scene, verdict_scene
from indep.structure.bayes_ball import bayes_ball
from indep.structure.verdict import GraphVerdict, check_graph

_ROW = 'X [pos="0,0"]; Z [pos="1,0"]; Y [pos="2,0"]; '
_VALLEY = 'X [pos="0,0"]; Z [pos="0.7,0.7"]; Y [pos="1.4,0"]; '
_PEAK = 'X [pos="0,0.7"]; Z [pos="0.7,0"]; Y [pos="1.4,0.7"]; '
_JUNCTIONS = {
    "Chain": (_ROW + "X -> Z -> Y", "Z"),
    "Fork": (_PEAK + "X <- Z -> Y", "Z"),
    "Collider": (_VALLEY + "X -> Z <- Y", "Z"),
    "Descendant": (_VALLEY + 'W [pos="0.7,1.7"]; X -> Z <- Y; Z -> W', "W"),
}


def junction_verdicts() -> list[tuple[str, GraphVerdict]]:
    """X ⊥ Y at each kind of junction: first given nothing, then given a node."""
    return [
        (kind, check_graph(Graph(text), Claim("X", "Y", [node] if observed else [])))
        for observed in (False, True)
        for kind, (text, node) in _JUNCTIONS.items()
    ]


def junction_card() -> View:
    """Chain, fork and collider, observed and not, and a collider's descendant, to `draw`."""
    scenes = []
    for kind, verdict in junction_verdicts():
        scenes.append(scene := verdict_scene(verdict))
        claim = verdict.claim.phrase(FEW)
        scene.title = f"{kind}, {'observed' if verdict.claim.given else 'unobserved'}"
        scene.caption = "blocked: " + claim if verdict.holds else "active"
        scene.caption_look = ("caption", "verdict", "warning" if verdict.holds else "note")
        scene.notes = []
    description = "When a junction blocks a trail."
    return View(scenes, one_by_one=True, columns=len(_JUNCTIONS), description=description)


def ball_rules() -> list[Scene]:
    """What a node does with a ball from a parent and from a child, unobserved and observed."""
    graph = Graph(
        'A [pos="0,0"]; B [pos="1.3,0"]; Z [pos="0.65,0.9"]; C [pos="0,1.8"]; D [pos="1.3,1.8"];'
        "{A B} -> Z -> {C D}"
    )
    scenes = []
    for given in ([], ["Z"]):
        for start, origin in (("A", "parent"), ("C", "child")):
            run = bayes_ball(graph, start, given=given)
            onward = {move.target for move in run.moves if move.source == "Z"}
            ways = [
                word
                for word, nodes in (
                    ("parents", graph.parents("Z")),
                    ("children", graph.children("Z")),
                )
                if onward & nodes
            ]
            verb = "bounces back" if given else "passes"
            scene = question_scene(
                run.question, f"{'Observed' if given else 'Unobserved'}, from a {origin}"
            )
            scene.caption = f"it {verb} to the {' and '.join(ways)}" if ways else "it stops"
            scene.moves = [ball_move(run, move) for move in run.moves]
            if onward & (graph.parents("Z") if origin == "parent" else graph.children("Z")):
                scene.moves = [
                    *scene.moves,
                    BallMove("Z", "--", start),
                ]  # the run omits the way home
            scenes.append(scene)
    return scenes


def bayes_ball_card() -> View:
    """The four rules of Bayes-ball, to `draw`."""
    scenes = ball_rules()
    return View(scenes, "The rules of Bayes-ball", shared=scenes[0].graph, columns=len(scenes))
