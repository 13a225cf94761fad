"""Bayes-ball, move by move, and the nodes that it reaches."""

from dataclasses import replace

from indep.core import words
from indep.figures import focus
from indep.figures.scene import Region, Roll, Scene, View, listed, mentions
from indep.figures.views.graphs import build_view
from indep.figures.views.separation import asked, posed
from indep.structure.bayes_ball import BayesBall, Move, Reach, bayes_ball

MOST_MOVES = 40
MOST_MOVES_IF_LARGE = 20


def rolled(run: BayesBall, move: Move, label: str = "") -> Roll:
    roll = Roll(move.source, move.mark, move.target, label)
    if not run.question.is_given(move.target):  # a leaf is reached, though the ball ends there
        return roll
    return roll._replace(then="stop" if move.stop else "bounce")


def _reach_caption(reach: Reach) -> str:
    graph = reach.question.graph
    found = listed(graph, graph.ordered(reach.reachable), 8)
    return f"reachable: {found}" if found else "no node is reachable"


@build_view.register
def _run(run: BayesBall) -> View:
    question, graph = run.question, run.question.graph._member
    moves = run.moves[: MOST_MOVES if focus.is_small(graph) else MOST_MOVES_IF_LARGE]
    start = posed(question, caption=_reach_caption(run.reach))
    start.rolls = [rolled(run, move, str(k)) for k, move in enumerate(moves, 1)]
    start.matter = [*question.x, *(move.target for move in moves)]
    if rest := len(run.moves) - len(moves):
        start.caption += f"\nafter {words.count(rest, 'more move')} than these"
    frames: list[Scene] = []
    for k, move in enumerate(moves, 1):
        rule = "\n".join(
            mentions(graph, [node])(text)
            for text, node in ((move.rule, move.source), (move.stop, move.target))
            if text
        )
        frames.append(replace(start, caption=f"{k}: {rule}", played=k))
    end = replace(start, looks=dict(start.looks))
    if not rest:
        end.mark(run.reach.separated, "faded")
    title = f"Bayes-ball from {asked(question)}"
    return View([*frames, end], title, stage=graph, sequence=True, summary=end)


@build_view.register
def _reach(reach: Reach) -> View:
    question = reach.question
    scene = posed(question, f"Reachable from {asked(question)}", _reach_caption(reach))
    scene.regions = [Region([node], "reached") for node in question.graph.ordered(reach.reachable)]
    scene.mark(reach.separated, "faded")
    x, _, given = question.sets
    # The order of the ball's visits puts the nearest first, and keeps what is shown connected.
    visited = (move.target for move in bayes_ball(question.graph, x, given=given).moves)
    scene.matter = [*x, *visited]
    scene.graph = question.graph
    return View([scene])
