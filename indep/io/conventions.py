"""What other tools' attributes mean to us: one reading, for their objects and files alike."""

from collections.abc import Hashable, Iterable, Mapping
from functools import lru_cache
from math import isfinite
from typing import Any

from indep.core import arrows, words
from indep.core.declarations import FLAGS, ROLES, Declarations, is_set
from indep.errors import IndepError
from indep.io import extras

LATENT_KEYS = ("latent", "unobserved", "hidden", "observed")
NODE_FLAGS = tuple(dict.fromkeys((*FLAGS, *ROLES[1:], "decorative", "ellipsis")))
NODE_KEYS = (*LATENT_KEYS, *NODE_FLAGS, "label", "pos", "plate", extras.KEY)
MARK_KEYS = ("mark", "dir", "arrowhead", "arrowtail", "directed", "type", "edge_type")
EDGE_KEYS = (*MARK_KEYS, "label", "style", "decorative", extras.KEY)

MISSING = ("", "None", "nan", "NaN", "NA", "<NA>")
_TYPES = {"bidirected": "<->", "undirected": "--"}
misspelling = lru_cache(maxsize=256)(arrows.misspelling)


@lru_cache(maxsize=16)
def mark_of(left: str, right: str) -> str:
    """The mark of an edge whose ends are each a tail `-`, an arrowhead `>` or a circle `o`.

    >>> mark_of("-", ">"), mark_of(">", "o"), mark_of("o", "-")
    ('->', '<-o', 'o--')
    """
    mark = f"{left.replace('>', '<')}-{right}"
    return {"-->": "->", "<--": "<-", "---": "--"}.get(mark, mark)


def ends_of(mark: str) -> tuple[str, str]:
    """Undo `mark_of`."""
    return mark[0].replace("<", ">"), mark[-1]


def _said(data: Mapping[str, Any], keys: Iterable[str]) -> list[str]:
    """igraph, R, pandas and Graphviz give every item each attribute, as missing if never set."""
    return [key for key in keys if key in data and str(data[key]) not in MISSING]


def is_latent(data: Mapping[str, Any]) -> bool | None:
    """By `latent`, `unobserved` or `hidden`, or by DoWhy's `observed="no"`. None if unsaid."""
    said = [is_set(data[key]) != (key == "observed") for key in _said(data, LATENT_KEYS)]
    return any(said) if said else None


def describe(found: Declarations, node: Hashable, data: Mapping[str, Any]) -> None:
    """Declare a node with what we keep of its data: roles, plates, label and position."""
    found.nodes[node] = None
    if is_latent(data):
        found.latent.append(node)
    said = {flag: "" for flag in _said(data, NODE_FLAGS) if is_set(data[flag])}
    said |= {key: data[key] for key in ("label", "pos") if isinstance(data.get(key), str)}
    said |= {key: str(data[key]) for key in _said(data, ["plate"])}
    if said.get("label") in ("", node):
        del said["label"]
    if said:
        found.attributes[node] = said


def refuse_misspelt(node: Hashable, data: Mapping[str, Any]) -> None:
    """An attribute that looks like a role is an error, since passing over it changes answers."""
    for key in _said(data, (key for key in data if isinstance(key, str) and key not in NODE_KEYS)):
        value = "true" if str(data[key]).lower() in ("true", "yes", "1") else ""
        if value and key.lower() in (*LATENT_KEYS, *NODE_FLAGS):
            raise IndepError(f"{words.name(node)} has {key!r}; write it in lower case")
        if cause := misspelling(key.lower(), value):
            raise IndepError(f"{words.name(node)} has the {cause}")


def edge_mark(data: Mapping[str, Any], directed: bool) -> str:
    """The edge's `mark`, or else what Graphviz would draw. An invisible edge has no mark."""
    said = {key: str(data[key]).strip() for key in _said(data, (*MARK_KEYS, "style"))}
    if "invis" in said.get("style", ""):
        return ""
    if mark := said.get("mark") or _TYPES.get(said.get("edge_type", said.get("type", "")).lower()):
        return mark
    way = said.get("dir") or ("forward" if is_set(said.get("directed", directed)) else "none")
    if way not in ("forward", "back", "both", "none"):
        raise IndepError(f"dir={way!r} is not one of forward, back, both and none")
    tail = said.get("arrowtail", "") if way in ("back", "both") else "none"
    head = said.get("arrowhead", "") if way in ("forward", "both") else "none"
    return mark_of(*({"none": "-", "odot": "o"}.get(shape, ">") for shape in (tail, head)))


def edge_attributes(data: Mapping[str, Any]) -> dict[str, str]:
    """What we keep of an edge's data: its label and style, and whether it is only drawn."""
    if data.keys() - EDGE_KEYS:
        roles = [role for role in _said(data, ROLES[1:]) if is_set(data[role])]
        for role in ["latent"] if is_latent(data) else roles:
            raise IndepError(f"only a node can be {role}; give the attribute to the node")
    said = {k: data[k] for k in ("label", "style") if data.get(k) and isinstance(data[k], str)}
    said |= {flag: "" for flag in _said(data, ["decorative"]) if is_set(data[flag])}
    return said | extras.unpacked(data[extras.KEY]) if _said(data, [extras.KEY]) else said


def position(attributes: Mapping[str, str]) -> tuple[str, str] | None:
    """The two numbers of the attribute `pos`."""
    return _point(attributes.get("pos", "").split(","))


def downward(point: Any) -> str | None:
    """The `pos` of a point whose y grows downward, as ours does."""
    return ",".join(found) if (found := _point(point)) else None


def upward(point: Any) -> str | None:
    """The `pos` of a point whose y grows upward. The same flip leads back."""
    return downward((found[0], -float(found[1]))) if (found := _point(point)) else None


def _point(point: Any) -> tuple[str, str] | None:
    try:
        x, y = (float(number) + 0.0 for number in point)  # adding 0.0 turns -0.0 into 0.0
    except (TypeError, ValueError, OverflowError):
        return None
    if not (isfinite(x) and isfinite(y)):
        return None
    return _decimal(x), _decimal(y)


def _decimal(number: float) -> str:
    """Without an exponent, which dagitty would not read."""
    text = repr(number)
    return (f"{number:.20f}" if "e" in text else text).rstrip("0").rstrip(".")
