"""A graph as a Mermaid flowchart, which GitHub draws in a README."""

import re
from collections.abc import Hashable, Iterator, Mapping
from html import unescape
from itertools import count
from typing import TYPE_CHECKING
from urllib.parse import quote_plus

from indep.core.declarations import Declarations
from indep.core.edges import Edge
from indep.io import extras
from indep.io.conventions import MISSING, NODE_FLAGS

if TYPE_CHECKING:
    from indep.core.graph import Graph

_LINKS = {"->": "-->", "--": "---", "<->": "<-->", "o-o": "o--o", "o--": "--o", "o->": "o-->"}
HALF_DRAWN = "∘→"  # Mermaid leaves out the circle of o-->, so the edge's text shows it
_KEYWORDS = r"end|graph|flowchart|subgraph|style|class|classDef|linkStyle|click|call|href|default"
_IS_ID = re.compile(
    rf"(?a)(?!(?:{_KEYWORDS}|interpolate|acc[TD]\w+|[ox]|\w*direction|\d+\D\w*)\Z)[^\W_]\w*"
).fullmatch
_LOOK_OF = {
    "latent": "stroke-dasharray:5 4",
    "fixed": "fill:none,stroke:none",
    "deterministic": "stroke-width:3px",
    "selected": "fill:#bbb,color:#000",
    "plate": "fill:none",
}


def plain(text: str) -> str:
    """A text without its quotes, markup and entities, which Mermaid spells `#quot;` and `#35;`."""
    text = re.sub(r'(?s)^"`?(.*?)`?"$', r"\1", text.strip())
    text = re.sub(r"</?[A-Za-z][^<>]*>", "", re.sub(r"(?i)<br ?/?>", "\n", text))
    text = re.sub(r"(?<!&)#(\w+);", lambda m: f"&#{m[1]};" if m[1].isdigit() else f"&{m[1]};", text)
    return unescape(text)


def _quoted(text: str) -> str:
    """Undo `plain`. Signs become entities, so that none is taken for markup or a statement."""
    text = re.sub(r"[^\w\s.,+=()'∘→-]|(?<=direction)\s", lambda m: f"#{ord(m[0])};", text)
    return '"' + text.replace("\n", "<br>") + '"'


def _is_showable(text: str) -> bool:
    return bool(text.strip()) and text.replace("\n", "").isprintable()


def compose(graph: "Graph") -> str:
    found = graph._declarations()
    taken = set(map(str, found.nodes))
    spare = (name for k in count(1) if (name := f"n{k}") not in taken)
    ids = {node: str(node) if _IS_ID(str(node)) else next(spare) for node in found.nodes}
    lines, comments = [], []
    classes: dict[str, list[str]] = {}
    boxes: dict[tuple[str, ...], list[str]] = {}
    for node, key in ids.items():
        said = dict(found.attributes.get(node, {}))
        label = said.get("label", "")
        misleads = "unobserved" in label.lower() and node not in graph.latent  # DoWhy's mark
        text = said.pop("label") if _is_showable(label) and not misleads else str(node)
        lines.append(f"{key}[{_quoted(text)}]" if text != key and _is_showable(text) else key)
        if (
            (around := graph.plates.get(node))
            and all(map(_is_showable, around))
            and said["plate"] not in MISSING
        ):
            boxes.setdefault(around, []).append(key)
            del said["plate"]
        flags = [flag for flag in NODE_FLAGS if said.get(flag) == ""]
        for flag in ["latent", *flags] if node in graph.latent else flags:
            classes.setdefault(flag, []).append(key)
            said.pop(flag, None)
        if key != str(node):
            comments.append(f"%% indep name of {key}: {quote_plus(str(node))}")
        if said:
            comments.append(f"%% indep {extras.KEY} of {key}: {extras.pack(said)}")
    ends = dict.fromkeys(ids[end] for edge in found.edges for end in edge[::2])
    if lines == list(ends) and not boxes:  # the links declare the nodes, and in this order
        lines.clear()
    lines += _subgraphs(boxes, spare, classes)
    hidden = {edge: dict(said) for edge, said in found.edge_attributes.items()}
    lines += [_link(edge, ids, hidden.get(edge, {})) for edge in found.edges]
    for name, keys in classes.items():
        lines += [f"classDef {name} {_LOOK_OF[name]}"] if name in _LOOK_OF else []
        lines.append(f"class {','.join(keys)} {name}")
    options = dict(found.options)
    direction = options.pop("rankdir") if options.get("rankdir") in ("LR", "RL", "BT") else "TD"
    rest = Declarations(kind=found.kind, rows=found.rows, options=options)
    rest.edge_attributes = {edge: said for edge, said in hidden.items() if said}
    rest.edges = list(rest.edge_attributes)
    if packed := extras.of_graph(rest):
        comments.append(f"%% indep {extras.KEY}: {packed}")
    return f"flowchart {direction}\n" + "".join(f"    {line}\n" for line in lines + comments)


def _subgraphs(
    boxes: Mapping[tuple[str, ...], list[str]], spare: Iterator[str], classes: dict[str, list[str]]
) -> list[str]:
    """Plates as boxes within boxes. Of two plates that cross, the second is drawn twice."""
    lines: list[str] = []
    inside: tuple[str, ...] = ()
    for around in [*sorted(boxes), ()]:
        while around[: len(inside)] != inside:
            inside = inside[:-1]
            lines.append("    " * len(inside) + "end")
        for plate in around[len(inside) :]:
            classes.setdefault("plate", []).append(key := next(spare))
            lines.append("    " * len(inside) + f"subgraph {key} [{_quoted(plate)}]")
            inside += (plate,)
        lines += ["    " * len(inside) + key for key in boxes.get(around, ())]
    return lines


def _link(edge: Edge, ids: Mapping[Hashable, str], said: dict[str, str]) -> str:
    """The statement of an edge. What it shows is taken out of `said`."""
    u, mark, v = edge
    link, style = _LINKS[mark], said.get("style")
    if style in ("dotted", "dashed"):
        link = link.replace("---", "--").replace("--", "-.-")
    elif style == "bold":
        link = link.replace("-", "=")
    if style in ("dotted", "bold"):
        del said["style"]
    if mark == "o->":
        link += f"|{_quoted(HALF_DRAWN)}|"
    elif _is_showable(said.get("label", "")) and said["label"] != HALF_DRAWN:
        link += f"|{_quoted(said.pop('label'))}|"
    return f"{ids[v]} {link} {ids[u]}" if mark == "o--" else f"{ids[u]} {link} {ids[v]}"
