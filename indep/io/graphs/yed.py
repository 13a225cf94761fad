"""What yEd and yEd Live draw in a GraphML file: labels, positions and arrowheads."""

from indep.io.conventions import downward, mark_of
from indep.io.markup import Element


def mark(source: str | None, target: str | None) -> str:
    """The mark of an edge with these shapes at its ends."""
    ends = {None: "-", "none": "-", "transparent_circle": "o"}
    return mark_of(ends.get(source, ">"), ends.get(target, ">"))


def drawing(node: Element) -> dict[str, str]:
    texts = [*node.texts("data//nodelabel"), *node.texts("data//label.text")]
    texts += [label.get("Text", "") for label in node.all("data//label")]
    found = {"label": next(filter(None, texts), None)}
    for box in [*node.all("data//geometry"), *node.all("data/rectd")][:1]:
        sides = {key.lower(): text for key, text in box.items()}
        try:
            x, y, width, height = (float(sides.get(k, 0)) for k in ("x", "y", "width", "height"))
        except ValueError:
            break
        found["pos"] = downward((x + width / 2, y + height / 2))
    return {key: text for key, text in found.items() if text}


class Arrowheads:
    """yEd Live keeps a style that several edges use in one place, and refers to it by a key."""

    def __init__(self, root: Element):
        self.shared = {each.get("x:Key"): each for each in root.all("data/shareddata/*")}

    def mark(self, edge: Element) -> str | None:
        """None if the file does not say how the edge is drawn."""
        for arrows in edge.all("data//arrows"):
            return mark(arrows.get("source"), arrows.get("target"))
        for style in map(self._resolved, edge.all("data/*")):
            if style.tag.endswith("edgestyle"):
                return mark(self._shape(style, "source"), self._shape(style, "target"))
        return None

    def _resolved(self, element: Element) -> Element:
        key = element.get("ResourceKey")
        return self.shared.get(key, element) if key else element

    def _shape(self, style: Element, end: str) -> str:
        shape = style.get(f"{end}Arrow", "none")
        arrows = style.all(f"{style.tag}.{end}arrow/*")
        if (key := shape.removeprefix("{y:GraphMLReference ").removesuffix("}")) in self.shared:
            arrows = [self.shared[key]]
        for arrow in map(self._resolved, arrows):
            shape = arrow.get("type") or arrow.get("Member", "default")
        return "none" if shape.lower().rstrip("}").endswith("none") else shape
