"""Figures of graphs and of results.

A result becomes a *view* of *scenes*, which say what to show (`views`, `scene`). The bare graph
is laid out once (`layout`). Each scene is then composed on that layout into *marks* (`compose`),
which the `writers` turn into SVG, TikZ and pinned DOT. Graphviz paints the DOT.
"""

from indep.figures.drawing import FigureWarning, draw
from indep.figures.figure import Figure
from indep.figures.views.adjustment import controls_card
from indep.figures.views.cards import bayes_ball_card, junction_card
from indep.figures.views.charts import images
from indep.figures.views.factors import factor_graph
from indep.figures.views.statements import markov_properties

__all__ = [
    "Figure",
    "FigureWarning",
    "bayes_ball_card",
    "controls_card",
    "draw",
    "factor_graph",
    "images",
    "junction_card",
    "markov_properties",
]
