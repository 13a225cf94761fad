"""What other tools' attributes mean to us, in their objects and in their files alike."""

import re
from collections.abc import Hashable, Iterable, Mapping
from math import isfinite
from typing import Any

from indep.core.arrows import FLAGS, Declarations, is_set
from indep.errors import IndepError

MARK_OF_HEADS = {
    (False, True): "->",
    (True, False): "<-",
    (True, True): "<->",
    (False, False): "--",
}
LATENT_KEYS = ("latent", "unobserved", "hidden", "observed")
DOT_EDGE_ATTRIBUTES = ("dir", "arrowhead", "arrowtail", "style")

_MISSING = ("None", "nan", "NaN", "NA", "<NA>")
_LABEL_ESCAPES = {"n": "\n", "l": "\n", "r": "\n", "\\": "\\"}


def is_latent(data: Mapping[str, Any]) -> bool:
    """By `latent`, `unobserved` or `hidden`, or by DoWhy's `observed="no"`."""
    return any(is_set(data[key]) != (key == "observed") for key in _said(data, LATENT_KEYS))


def _said(data: Mapping[str, Any], keys: Iterable[str]) -> list[str]:
    """igraph, R and pandas give every node each attribute, as missing where it was never set."""
    return [key for key in keys if key in data and str(data[key]) not in _MISSING]


def describe(found: Declarations, node: Hashable, data: Mapping[str, Any]) -> None:
    """Declare a node with what we keep of its data: latence, roles, label and position."""
    found.nodes[node] = None
    if is_latent(data):
        found.latent.append(node)
    said = {flag: "" for flag in _said(data, FLAGS) if data[flag] and is_set(data[flag])}
    said |= {key: data[key] for key in ("label", "pos") if isinstance(data.get(key), str)}
    if said.get("label") in ("", node):
        del said["label"]
    if said:
        found.attributes[node] = said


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


def dot_mark(attributes: Mapping[str, str], directed: bool) -> str:
    """The edge that Graphviz would draw. An invisible one, for the layout, has no mark."""
    if "invis" in attributes.get("style", ""):
        return ""
    way = attributes.get("dir") or ("forward" if directed else "none")
    if way not in ("forward", "back", "both", "none"):
        raise IndepError(f"dir={way!r} is not one of forward, back, both and none")
    tail = attributes.get("arrowtail") if way in ("back", "both") else "none"
    head = attributes.get("arrowhead") if way in ("forward", "both") else "none"
    if "odot" in (tail, head):
        raise IndepError("an edge ends in a circle (odot), as in a PAG; PAGs are not supported")
    return MARK_OF_HEADS[tail != "none", head != "none"]


def describe_dot(found: Declarations, node: str, attributes: Mapping[str, str]) -> None:
    """`describe`, for a node whose label has Graphviz's escapes and whose y grows upward."""
    from html import unescape

    escapes = {**_LABEL_ESCAPES, "N": node}
    label = re.sub(r"\\(.)", lambda m: escapes.get(m[1], m[0]), attributes.get("label", ""))
    pos = upward(attributes.get("pos", "").rstrip("!").split(","))
    describe(found, node, {**attributes, "label": unescape(label), "pos": pos})


def html_text(label: str) -> str:
    """The words of an HTML label such as `<<b>x</b>>`."""
    return re.sub(r"<[^<>]*>", "", label[1:-1]).strip()
