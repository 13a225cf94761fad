"""Arrow text as dagitty itself reads it. The parser is `indep.core.arrows`."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from indep.core import arrows, words
from indep.core.declarations import FLAGS, ROLES, Declarations
from indep.errors import IndepError
from indep.io import extras
from indep.io.conventions import position
from indep.io.faults import shown

if TYPE_CHECKING:
    from indep.core.graph import Graph

_IS_BARE = re.compile(r"(?!(?:node|edge|graph|subgraph)\Z)[0-9a-zA-Z_.]*[0-9a-zA-Z_]").fullmatch


def parse(text: str) -> Declarations:
    found = arrows.parse(text)
    if extras.KEY in found.options:
        extras.restore_graph(found, found.options.pop(extras.KEY))
    return found


def compose(graph: "Graph", *, strict: bool = True) -> str:
    """If `strict`, dagitty reads it as the same graph: what it has no word for is packed.

    Otherwise that is written out, and so is a name that needs our escapes.
    """

    def spelled(name: object) -> str:
        if _IS_BARE(text := str(name)):
            return text
        plain = '"' + text.replace('"', '\\"') + '"'  # dagitty has this one escape
        whole = re.fullmatch(words.QUOTED, plain) and words.unquote(plain) == text
        if whole and text == words.printable(text):
            return plain
        if strict:
            raise IndepError(f"dagitty can't hold {shown(text)}; a .txt file of arrow text can")
        return words.quote(text)

    def statement(node: object) -> str:
        if strict and node in ("node", "graph"):
            raise IndepError(f"dagitty has no node called {node}; a .txt file of arrow text can")
        said = dict(found.attributes.get(node, {}))
        place = position(said)
        said.pop("pos", None)
        parts = ["latent"] if node in graph.latent else []
        for key, text in said.items():
            value = " ".join(text.split()) if strict else text  # dagitty has no line breaks
            is_flag = not value and key in (*FLAGS, *ROLES, "observed", "decorative", "ellipsis")
            word = words.quote(key) if arrows.misspelling(key, value) else spelled(key)
            parts.append(key if is_flag else f"{word}={spelled(value)}")
        parts += [f'pos="{place[0]},{place[1]}"'] if place else []
        return f"{spelled(node)} [{','.join(parts)}]" if parts else spelled(node)

    found, wrapper = graph._declarations(), _wrapper(graph)
    lines = list(map(statement, graph.nodes if strict else found.nodes))
    edges = [edge for edge in graph.edges if strict or edge not in found.edge_attributes]
    lines += [f"{spelled(u)} {mark.replace('o', '@')} {spelled(v)}" for u, mark, v in edges]
    if not strict:
        plain = set(edges)
        rest = [edge for edge in found.edges if edge not in plain]
        lines += arrows.statements(replace(found, nodes={}, edges=rest))
        wrapper = found.kind or wrapper
    elif rest_packed := extras.of_graph(
        replace(found, kind="") if wrapper == found.kind else found
    ):
        lines.append(f'{extras.KEY}="{rest_packed}"')
    return "".join(f"{line}\n" for line in (f"{wrapper} {{", *lines, "}"))


def _wrapper(graph: "Graph") -> str:
    """dagitty's functions take a `pdag` but no `graph`, and a chordal graph is both."""
    if graph.kind == "undirected":
        return "pdag" if graph._pattern().extend() else "graph"
    return {"cpdag": "pdag", "pdag": "pdag", "mag": "mag", "pag": "pag"}.get(graph.kind, "dag")
