"""Limits of figures."""

from indep.limits.guard import Limit as Limit

_A_PART = "draw a question about the graph, which shows just the part that matters, or a subgraph"

FIGURE_NODES = Limit(2_000, "nodes in a figure", _A_PART)
FIGURE_EDGES = Limit(4_000, "edges in a figure", _A_PART)
# Graphviz makes a hidden node for each.
FIGURE_LAYERS = Limit(12_000, "layers crossed by all the edges of a figure", _A_PART)
IMAGE_PIXELS = Limit(128 * 128, "pixels in an image of a figure")
TIKZ_SIDE = Limit(500, "cm on a side of a TikZ picture", "save it as SVG or PDF")
