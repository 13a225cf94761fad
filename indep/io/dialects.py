"""What a diagram means by the habits of the program, or the people, that drew it.

Each function knows a dialect by its signs, and rewrites the diagram in our own attributes.
"""

import re
from collections.abc import Hashable

from indep.core.declarations import Declarations
from indep.errors import IndepError
from indep.io import extras, junctions
from indep.io.conventions import MARK_KEYS, NODE_FLAGS, NODE_KEYS, edge_mark, is_latent
from indep.io.diagram import Data, Diagram

# The attributes that are looked at here.
KEYS = ("shape", "width", "fillcolor", "tooltip", "comment", "fontsize", "labelfontsize")

_PYMC_LABEL = re.compile(r"(?s)(?P<name>.+?)(?:\s|\\n)~(?:\s|\\n)(?P<kind>\w+)")
# PyMC boxes every axis of an array, also those along which a distribution ties the entries.
_OVER_MATRICES = re.compile(r"(?i)wishart|matrix|lkj|randomwalk")
_OVER_VECTORS = re.compile(
    r"(?i)^mv|multi|dirichlet|kronecker|zerosum|stick|^i?car$|^ar$|autoregr|garch|euler|markov"
)
_PYRO_LEGEND = "distribution_description_node"


def declarations(diagram: Diagram) -> Declarations:
    """What a diagram declares, in whichever dialect it is."""
    if any(diagram.nodes.values()):
        for dialect in _figure, _pymc, _pyro, _causal_learn, _pyagrum, _dowhy, junctions.dissolve:
            dialect(diagram)
    return diagram.declarations()


def with_texts(diagram: Diagram, besides: tuple[str, ...] = ()) -> Declarations:
    """`declarations`, with the other texts of nodes and edges, for a figure to draw or report."""
    found = declarations(diagram)
    taken = (*NODE_KEYS, *besides)
    for node, data in diagram.nodes.items():
        if data and (texts := _texts(data, taken, (*NODE_FLAGS, "observed"))):
            found.attributes[node] = texts | found.attributes.get(node, {})
    taken += (*MARK_KEYS, "style")
    for u, v, data in diagram.edges:
        if data and (texts := _texts(data, taken, ("decorative",))):
            edge = u, edge_mark(data, diagram.directed), v
            if edge[1]:
                found.edge_attributes.setdefault(edge, {}).update(texts)
    return found


def _texts(data: Data, taken: tuple[str, ...], flags: tuple[str, ...]) -> dict[str, str]:
    """The texts under keys that are not `taken`, and the `flags` that are there as empty texts."""
    return {
        key: text
        for key, text in data.items()
        if isinstance(text, str) and (key not in taken or (key in flags and not text))
    }


def _forget(data: Data, *keys: str) -> None:
    """Drop looks that only spelled what a dialect means, since a figure has its own for that."""
    for key in keys:
        data.pop(key, None)


def _figure(diagram: Diagram) -> None:
    """Our figures name their shapes by number, and hold captions and marks among them."""
    numbered = "pos" in diagram.nodes.get("_0", ()) and all(
        re.fullmatch(r"[_n]\d+", str(node)) for node in diagram.nodes
    )
    if numbered or diagram.attributes.get("comment") == "indep figure":
        raise IndepError(
            "this is a figure, and not the graph that it shows; "
            "write the graph itself, with indep.write or indep convert"
        )


def _pymc(diagram: Diagram) -> None:
    """A label such as `y ~ Normal` gives the kind of a variable, and its box the axes.

    A potential is a factor of the joint distribution, as a selected child of its parents is.
    """
    labels = {
        node: label
        for node, data in diagram.nodes.items()
        if "shape" in data and (label := _PYMC_LABEL.fullmatch(str(data.get("label"))))
    }
    parents = {u for u, _, _ in diagram.edges} if labels else ()
    children = {v for _, v, _ in diagram.edges} if labels else ()
    for node, label in labels.items():
        data, kind = diagram.nodes[node], label["kind"]
        if kind in ("Data", "MutableData", "ConstantData"):
            # Data with a parent holds that variable's observed values.
            copy = "deterministic" if node in parents else "decorative"
            data[copy if node in children else "fixed"] = True
        elif kind in ("Deterministic", "Potential"):
            data["selected" if kind == "Potential" else "deterministic"] = True
        elif "filled" in str(data.get("style")):
            data[extras.KEY] = "observed"
        axes = str(data.pop("cluster", "")).removeprefix("cluster").split(" x ")
        tied = 2 if _OVER_MATRICES.search(kind) else 1 if _OVER_VECTORS.search(kind) else 0
        plates: list[str] = []
        for axis in filter(None, axes[: max(0, len(axes) - tied)]):
            plate = re.sub(r" \(\d+\)$", "", axis)
            while plate in plates:  # the two axes of a square
                plate += "'"
            plates.append(plate)
        data.update(label=label["name"], plate=",".join(plates))
        _forget(data, "shape", "style", "labeljust", "labelloc")


def _pyro(diagram: Diagram) -> None:
    """Pyro and NumPyro. A factor looks like an observed node, and only the legend tells it."""
    sites = {node: data for node, data in diagram.nodes.items() if node != _PYRO_LEGEND}
    if not all(
        data.get("label") == str(node).replace("$params", "")
        and data.get("shape") in ("ellipse", "plain")
        and data.get("style") in ("filled", "filled,dashed")
        and data.get("fillcolor") in ("white", "grey", "gray", "gray:white")
        for node, data in sites.items()
    ):
        return
    legend = diagram.nodes.pop(_PYRO_LEGEND, {}).get("label", "")
    lines = set(re.split(r"\n|\\l", legend))
    for node, data in sites.items():
        if data["shape"] == "plain":
            data["fixed"] = True
        elif data["style"] == "filled,dashed":
            data["deterministic"] = True
        elif f"{node} ~ Unit" in lines:
            data["selected"] = True
        elif data["fillcolor"] in ("grey", "gray"):
            data[extras.KEY] = "observed"
        _forget(data, "shape", "style", "fillcolor")


def _causal_learn(diagram: Diagram) -> None:
    """Ids count from 0, labels are the names, and every edge spells out both of its ends."""
    said = diagram.attributes
    if (
        (diagram.edges or str(said.get("fontsize", said.get("labelfontsize"))) == "18")
        and all("arrowhead" in data and "arrowtail" in data for _, _, data in diagram.edges)
        and all(data.get("label") for data in diagram.nodes.values())
        and diagram.is_numbered()
        and "kind" not in said  # as we write it
    ):
        for data in diagram.nodes.values():
            data["latent"] = is_latent(data) or data.pop("shape", "") == "square"
        diagram.rename({node: data["label"] for node, data in diagram.nodes.items()})


def _pyagrum(diagram: Diagram) -> None:
    """Each tooltip is like `(0) name`. A point is latent."""
    names: dict[Hashable, Hashable] = {}
    for node, data in diagram.nodes.items():
        name = data.get("label") or node
        if not re.fullmatch(rf"\(\d+\) {re.escape(str(name))}", str(data.get("tooltip"))):
            return
        names[node] = name
    for data in diagram.nodes.values():
        data["latent"] = is_latent(data) or data.get("shape") == "point"
        _forget(data, "shape", "tooltip", "style", "color", "fillcolor", "fontcolor")
    for _, _, data in diagram.edges:
        _forget(data, "tooltip", "fontsize", "color")
    diagram.rename(names)


def _dowhy(diagram: Diagram) -> None:
    """DoWhy's examples mark a latent node by nothing but its label."""
    for data in diagram.nodes.values():
        label = data.get("label")
        if isinstance(label, str) and re.fullmatch(r"(?i)unobserved[\s_]confounders?", label):
            data["latent"] = is_latent(data) is not False
