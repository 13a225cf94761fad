"""The frames of plates, which may be nested or crossed."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from indep.core import formulas, latex
from indep.core.graph import Node
from indep.core.phrases import Name, Phrase, name
from indep.figures.geometry import Box, Point, unit
from indep.figures.marks import Text

PADDING = 11
CROSSED = 8  # more padding, which keeps the sides of crossed plates apart
LABEL_HEIGHT = 13
CLEARANCE = 12
ONWARD = 0.7  # how much shorter a move counts if it goes straight away from the plate
LOOK = ("symbol", "word")

Plates = Mapping[str, list[Node]]


class Frame(NamedTuple):
    plate: str
    box: Box
    members: frozenset[Node]


def label(plate: str) -> Phrase:
    """A range such as `n = 1, ..., N` is mathematics even without `$`."""
    has_words = re.search(r"(?<![\\A-Za-z])[A-Za-z]{2}", plate)
    if not has_words and not latex.symbol(plate) and (formula := formulas.parse(plate)):
        return Phrase(Name(formula))
    return name(plate)


def innermost_first(plates: Plates) -> list[str]:
    """Of two with the same members, the one that is named first is outside."""
    return sorted(plates, key=lambda plate: -len(plates[plate]))[::-1]


def frames(plates: Plates, boxes: Mapping[Node, Box], split: bool = True) -> list[Frame]:
    """One for each plate or, if that would take in other nodes, one for each of its members."""
    found: list[Frame] = []
    for plate in innermost_first(plates):
        members = frozenset(plates[plate])
        whole = _with_own_corner(_frame(plate, members, boxes, found), plates, boxes)
        if split and any(not whole.box.gap(boxes[n].grown(-2)) for n in boxes if n not in members):
            found += [_frame(plate, frozenset([node]), boxes, found) for node in plates[plate]]
        else:
            found.append(whole)
    return found


def _frame(
    plate: str, members: frozenset[Node], boxes: Mapping[Node, Box], others: list[Frame]
) -> Frame:
    inner = [frame.box for frame in others if frame.members <= members]
    crossed = sum(bool(f.members & members) and not f.members <= members for f in others)
    box = Box.union([*inner, *(boxes[node] for node in members)]).grown(PADDING + CROSSED * crossed)
    lacking = max(0, Text(0, label(plate), LOOK).box.width + 10 - box.width) / 2
    box = Box(box.left - lacking, box.top, box.right + 4 + lacking, box.bottom + LABEL_HEIGHT)
    return Frame(plate, box, members)


def _with_own_corner(frame: Frame, plates: Plates, boxes: Mapping[Node, Box]) -> Frame:
    """Widened until its label has room outside the plates that cross it."""
    box, needed = frame.box, Text(0, label(frame.plate), LOOK).box.width + 18
    for members in map(frozenset, plates.values()):
        if members & frame.members and not (members <= frame.members or frame.members <= members):
            other = Box.union(boxes[node] for node in members).grown(PADDING + CROSSED + 4)
            if box.bottom > other.bottom + 2 * LABEL_HEIGHT:
                continue
            if box.left < other.left:
                box = replace(box, left=min(box.left, other.left - needed))
            elif box.right > other.right:
                box = replace(box, right=max(box.right, other.right + needed))
    return frame._replace(box=box)


def cleared(plates: Plates, boxes: Mapping[Node, Box]) -> dict[Node, Point]:
    """The centres, with room made so that no frame takes in a stranger.

    Graphviz keeps clusters apart, but they can't cross, and it does not see the labels.
    """
    boxes = dict(boxes)
    for _ in range(4 * len(plates) + 8):
        found = frames(plates, boxes, split=False)
        clashes = (
            (frame, nodes, box)
            for frame in found
            for nodes, box in (
                *((f.members, f.box) for f in found if not f.members & frame.members),
                *(({n}, box) for n, box in boxes.items() if n not in frame.members),
            )
            if frame.box.gap(box) < CLEARANCE / 2
        )
        if not (clash := next(clashes, None)):
            break
        frame, nodes, box = clash
        ways = {
            1: frame.box.right - box.left,
            -1: box.right - frame.box.left,
            1j: frame.box.bottom - box.top,
            -1j: box.bottom - frame.box.top,
        }
        # Going on the way that it already lies from the nearest member keeps an edge straight.
        apart = min((box.centre - boxes[n].centre for n in plates[frame.plate]), key=abs)
        way = min(ways, key=lambda way: round(ways[way] * (1 - ONWARD * (unit(apart) / way).real)))
        # All that lies as far that way goes along, so that nothing is run over.
        least = min((boxes[node].centre / way).real for node in nodes) - 1
        for node, each in boxes.items():
            if node not in frame.members and (each.centre / way).real >= least:
                boxes[node] = each.moved(way * (ways[way] + CLEARANCE))
    return {node: box.centre for node, box in boxes.items()}
