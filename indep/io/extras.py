"""What a format has no place for, such as `plate` or a graph's kind, packed into one text.

It is spelled as the query of a URL, `fixed&plate=N`, which needs no escapes in any format.
"""

from collections.abc import Collection, Hashable, Mapping

from indep.core import arrows
from indep.core.declarations import Declarations
from indep.core.drawing import take_drawing

KEY = "attributes"


def packed(said: Mapping[str, str], besides: Collection[str] = ()) -> str:
    """All but the label, the position and those `besides`."""
    return pack({k: v for k, v in said.items() if k not in ("label", "pos", *besides)})


def pack(said: Mapping[str, str]) -> str:
    from urllib.parse import quote_plus  # most files have nothing packed, and it loads slowly

    return "&".join(
        f"{quote_plus(key)}={quote_plus(text)}" if text else quote_plus(key)
        for key, text in said.items()
    )


def unpacked(text: str) -> dict[str, str]:
    from urllib.parse import parse_qsl

    return dict(parse_qsl(text, keep_blank_values=True))


def restore(found: Declarations, node: Hashable, data: Mapping[str, object]) -> None:
    """Give a node the attributes that are packed in its data."""
    if isinstance(text := data.get(KEY), str) and (said := unpacked(text)):
        found.attributes.setdefault(node, {}).update(said)


def of_graph(found: Declarations) -> str:
    """The declared kind, the attributes of edges and all that is only drawn. Mostly empty.

    >>> of_graph(arrows.parse("mag { A -> B; B -> C [decorative] }"))
    'kind=mag&drawing=B+-%3E+C+%5Bdecorative%5D'
    """
    model, drawing = take_drawing(found)
    described = dict(model.edge_attributes)
    rest = Declarations(edges=list(described), edge_attributes=described)
    drawing.declare(rest)
    said = {"kind": found.kind, "drawing": "; ".join(arrows.statements(rest))}
    return pack({key: text for key, text in said.items() if text})


def restore_graph(found: Declarations, text: str) -> None:
    """Undo `of_graph`. Nodes and edges that have since left the file don't come back."""
    said = unpacked(text)
    found.kind = found.kind or said.get("kind", "")
    if "drawing" in said:
        rest, drawing = take_drawing(arrows.parse(f"pag {{ {said['drawing']} }}"))  # any mark goes
        present = {*found.nodes, *(end for edge in found.edges for end in edge[::2])}
        shown = dict(found.edge_attributes)
        drawing.around(present).declare(found)
        for edge, attributes in (*shown.items(), *rest.edge_attributes.items()):
            found.edge_attributes.setdefault(edge, {}).update(attributes)
