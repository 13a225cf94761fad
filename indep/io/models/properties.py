"""A variable's attributes as the `property` texts of BIF, XMLBIF and our UAI."""

import re
from collections.abc import Iterable

from indep.core import words
from indep.core.graph import Graph, Node
from indep.io import extras
from indep.io.conventions import position
from indep.io.models.blocks import QUOTED

_POSITION = re.compile(r'[\s"]*+position\s*+=\s*+\(\s*+([-+.\deE]++)\s*+,\s*+([-+.\deE]++)\s*+\)')
_LABEL = re.compile(rf"\s*+label\s*+=\s*+({QUOTED})")
_EXTRAS = re.compile(rf'\s*+{extras.KEY}\s*+=\s*+"([^"]*+)"')


def attributes(properties: Iterable[str]) -> dict[str, str]:
    found = {}
    for text in properties:
        if place := _POSITION.match(text):
            found["pos"] = f"{place[1]},{place[2]}"
        elif label := _LABEL.match(text):
            found["label"] = words.unquote(label[1])
        elif rest := _EXTRAS.match(text):
            found |= extras.unpacked(rest[1])
    return found


def texts(graph: Graph, node: Node) -> list[str]:
    said = dict(graph.attributes.get(node, {}))
    if node in graph.latent:
        said["latent"] = ""
    found = [f"position = ({place[0]}, {place[1]})"] if (place := position(said)) else []
    found += [f"label = {words.quote(said['label'])}"] if "label" in said else []
    found += [f'{extras.KEY} = "{rest}"'] if (rest := extras.packed(said)) else []
    return found
