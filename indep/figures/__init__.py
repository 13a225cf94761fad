"""Figures of graphs and of results.

A result becomes a *story* of *scenes*, which say what to show (`stories`, `scene`). The bare graph
is laid out once (`layout`). Each scene is then composed on that frozen stage into *marks*
(`compose`), which the `writers` turn into SVG, TikZ and pinned DOT. Graphviz paints the DOT.
"""

from indep.figures.drawing import draw
from indep.figures.figure import Figure
from indep.figures.stories.cards import bayes_ball_card, junction_card
from indep.figures.stories.charts import images
from indep.figures.stories.factors import factor_graph
from indep.figures.stories.statements import markov_properties

__all__ = [
    "Figure",
    "bayes_ball_card",
    "draw",
    "factor_graph",
    "images",
    "junction_card",
    "markov_properties",
]
