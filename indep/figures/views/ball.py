"""Bayes-ball, move by move, and the nodes that it reaches."""

from dataclasses import replace

from indep.core import words
from indep.core.phrases import Text, join, names
from indep.figures import focus
from indep.figures.scene import BallMove, Region, Scene, View
from indep.figures.views.graphs import build_view
from indep.figures.views.separation import question_phrase, question_scene
from indep.structure.bayes_ball import BayesBall, Move, Reach, bayes_ball

MOST_MOVES = 40
MOST_MOVES_IF_LARGE = 20


def ball_move(run: BayesBall, move: Move, label: str = "") -> BallMove:
    drawn = BallMove(move.source, move.mark, move.target, label)
    if not run.question.is_given(move.target):  # a leaf is reached, though the ball ends there
        return drawn
    return drawn._replace(then="stop" if move.stopping else "bounce")


def _reach_caption(reach: Reach) -> Text:
    graph = reach.question.graph
    found = names(graph.ordered(reach.reachable), 8)
    return "reachable: " + found if found else "no node is reachable"


@build_view.register
def _run(run: BayesBall) -> View:
    question, graph = run.question, run.question.graph._oriented
    moves = run.moves[: MOST_MOVES if focus.is_small(graph) else MOST_MOVES_IF_LARGE]
    start = question_scene(question, caption=_reach_caption(run.reach))
    start.moves = [ball_move(run, move, str(k)) for k, move in enumerate(moves, 1)]
    start.focus = [*question.x, *(move.target for move in moves)]
    if rest := len(run.moves) - len(moves):
        start.caption += f"\nafter {words.count(rest, 'more move')} than these"
    frames: list[Scene] = []
    for k, move in enumerate(moves, 1):
        rule = join("\n", filter(None, [move.leaving, move.stopping]))
        frames.append(replace(start, caption=f"{k}: " + rule, played=k))
    end = replace(start, looks=dict(start.looks))
    if not rest:
        end.mark(run.reach.separated, "faded")
    title = "Bayes-ball from " + question_phrase(question)
    return View([*frames, end], title, shared=graph, sequence=True, summary=end)


@build_view.register
def _reach(reach: Reach) -> View:
    question = reach.question
    scene = question_scene(
        question, "Reachable from " + question_phrase(question), _reach_caption(reach)
    )
    scene.regions = [Region([node], "reached") for node in question.graph.ordered(reach.reachable)]
    scene.mark(reach.separated, "faded")
    x, _, given = question.sets
    # The order of the ball's visits puts the nearest first, and keeps what is shown connected.
    visited = (move.target for move in bayes_ball(question.graph, x, given=given).moves)
    scene.focus = [*x, *visited]
    scene.graph = question.graph
    return View([scene])
