"""Read a figure back from its SVG, with geometry that shares no code with the package."""

import re
from dataclasses import dataclass
from itertools import pairwise
from xml.etree import ElementTree

from indep.figures import lettering


def parse(figure):
    root = ElementTree.fromstring(figure if isinstance(figure, str) else figure.svg)
    for element in root.iter():
        element.tag = element.tag.partition("}")[2]
    return root


def having(root, *classes):
    return [e for e in root.iter() if set(classes) <= set(e.get("class", "").split())]


def words(element):
    return "".join(element.itertext())


def texts(figure, *classes):
    root = parse(figure)
    return [words(e) for e in (having(root, *classes) if classes else root.iter("text"))]


def numbers(element, names):
    return [float(element.get(name, 0)) for name in names.split()]


@dataclass
class Blob:
    """The points within `radius` of a rectangle."""

    left: float
    top: float
    right: float
    bottom: float
    radius: float = 0

    @property
    def centre(self):
        return complex(self.left + self.right, self.top + self.bottom) / 2

    def distance(self, other):
        across = max(0, self.left - other.right, other.left - self.right)
        down = max(0, self.top - other.bottom, other.top - self.bottom)
        return abs(complex(across, down)) - self.radius - other.radius


def shape(element):
    if element.tag == "polygon":  # an octagon
        values = list(map(float, element.get("points").split()))
        xs, ys = sorted(values[::2]), sorted(values[1::2])
        r = (xs[2] - xs[0]) / 0.58
        return Blob(xs[0] + r, ys[0] + r, xs[-1] - r, ys[-1] - r, r)
    if element.tag == "circle":
        x, y, r = numbers(element, "cx cy r")
        return Blob(x, y, x, y, r)
    x, y, width, height, r = numbers(element, "x y width height rx")
    return Blob(x + r, y + r, x + width - r, y + height - r, r)


def nodes(figure):
    return {words(group): shape(group[0]) for group in having(parse(figure), "node")}


def lettered(element):
    """The box of a line of text. That `width` covers real fonts has a test of its own."""
    x, y, size = numbers(element, "x y font-size")
    font = "serif" if element.get("font-family") else "sans"
    pieces = [(element.text, size)]
    for span in element:
        pieces += [(words(span), float(span.get("font-size", size))), (span.tail, size)]
    width = sum(lettering.width(text or "", font, size) for text, size in pieces)
    width += sum(float(span.get("dx", 0)) for span in element)
    left = x - width * {"start": 0, "middle": 0.5, "end": 1}[element.get("text-anchor")]
    return Blob(left, y - 0.78 * size, left + width, y + 0.22 * size)


def dots(element):
    """Discs that cover a stroke, or the rim of an arrowhead."""
    if element.tag == "circle":
        yield shape(element)
        return
    text = element.get("d") or element.get("points")
    values = list(map(float, re.findall(r"-?[\d.]+", text)))
    points = list(map(complex, values[::2], values[1::2]))
    if "C" in text:
        curves = [points[k : k + 4] for k in range(0, len(points) - 1, 3)]
        points = [
            a * (1 - t) ** 3 + 3 * b * t * (1 - t) ** 2 + 3 * c * t * t * (1 - t) + d * t**3
            for a, b, c, d in curves
            for t in (k / 20 for k in range(21))
        ]
    radius = float(element.get("stroke-width", 0)) / 2
    for a, b in pairwise(points):
        steps = int(abs(b - a) / 3) + 1
        for point in (a + (b - a) * k / steps for k in range(steps + 1)):
            yield Blob(point.real, point.imag, point.real, point.imag, radius)


def faults(figure):
    """Every overlap of text with a node, a stroke or other text, and all that is cut off."""
    root = parse(figure)
    _, _, width, height = map(float, root.get("viewBox").split())
    groups = having(root, "node")
    solids = [shape(group[0]) for group in groups]
    unseen = having(root, "ellipsis")
    frames = list(map(shape, having(root, "blocker")))
    backings = list(map(shape, having(root, "backing")))  # these hide the strokes behind them
    strokes = [
        dot
        for group in root.findall("g")
        if group not in groups + unseen
        for e in group
        for dot in dots(e)
    ]
    notes = [(words(element), lettered(element)) for element in root.findall("text")]
    found = []
    for k, (text, box) in enumerate(notes):
        near = [dot for dot in strokes if box.top - 12 < dot.top < box.bottom + 12]
        near = [dot for dot in near if all(dot.distance(backing) > 0 for backing in backings)]
        others = {"node": solids + frames, "stroke": near, "text": [b for _, b in notes[:k]]}
        for kind, blobs in others.items():
            if any(box.distance(blob) <= 0 for blob in blobs):
                found.append(f"{text!r} overlaps a {kind}")
    for k, (group, solid) in enumerate(zip(groups, solids, strict=True)):
        if any(solid.distance(other) <= 0 for other in solids[:k]):
            found.append(f"{words(group)!r} overlaps a node")
        for box in map(lettered, group.findall("text")):
            if box.right - box.left > solid.right - solid.left + 2 * solid.radius:
                found.append(f"{words(group)!r} is wider than its node")
    for b in solids + frames + strokes + [box for _, box in notes]:
        if min(b.left, b.top, width - b.right, height - b.bottom) < b.radius:
            found.append(f"{b} is cut off")
    return found


def edges_through_nodes(figure):
    root = parse(figure)
    solids = [shape(group[0]) for group in having(root, "node")]
    return [
        edge.get("class")
        for edge in having(root, "edge")
        if any(dot.distance(solid) < -2 for dot in dots(edge[0]) for solid in solids)
    ]
