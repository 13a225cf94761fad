"""A node with many neighbours in one layer, such as the class of naive Bayes.

With layers the usual way apart, its outer edges would have to arch over the inner neighbours.
"""

import cmath
import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise

from indep.figures.geometry import Outline, Point

FEWEST, MOST = 7, 40  # edges in a fan; fewer are straight anyway, and more would fill a wall
GAP = 14  # between the nodes of a layer
MARGIN = 9  # between an edge and the neighbour of its end
STEEPEST = math.radians(60)

Pairs = Sequence[tuple[int, int]]


def is_fan(centres: Sequence[Point], pairs: Pairs) -> bool:
    """Whether one node and its neighbours in another layer are most of the drawing."""
    ways = (way for pair in pairs for way in (pair, pair[::-1]))
    counts = Counter((u, centres[v].imag) for u, v in ways if centres[u].imag != centres[v].imag)
    widest = max(counts.values(), default=0)
    return FEWEST <= widest <= MOST and 2 * widest >= len(centres)


def opening(
    centres: Sequence[Point], outlines: Sequence[Outline], pairs: Pairs
) -> Callable[[Point], Point]:
    """A stretch that moves the layers apart, until the edges from each to the next are straight."""

    def drop(end: int, other: int) -> float:
        """The height at which an edge clears the node next to its end."""
        run = centres[other].real - centres[end].real
        offsets = ((at - centres[end], k) for k, at in enumerate(centres))
        passed = [(abs(by), k) for by, k in offsets if not by.imag and by.real * run > 0]
        if not passed:
            return 0
        apart, k = min(passed)
        corner = apart + complex(-outlines[k].core.width, outlines[k].core.height) / 2
        clearing = math.asin(min(1, (outlines[k].radius + MARGIN) / abs(corner)))
        return abs(run) * math.tan(min(cmath.phase(corner) + clearing, STEEPEST))

    levels = sorted({at.imag for at in centres})
    added = {}
    for top, bottom in pairwise(levels):
        between = [p for p in pairs if {centres[k].imag for k in p} == {top, bottom}]
        drops = (math.ceil(drop(*way)) for pair in between for way in (pair, pair[::-1]))
        added[top, bottom] = max([bottom - top, *drops]) - (bottom - top)

    def stretched(at: Point) -> Point:
        passed = (min(max((at.imag - a) / (b - a), 0), 1) * more for (a, b), more in added.items())
        return at + 1j * sum(passed)

    return stretched
