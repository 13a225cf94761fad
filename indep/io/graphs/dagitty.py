"""Arrow text as dagitty itself reads it. The reader is `indep.core.arrows`."""

import re

from indep.core import words
from indep.core.arrows import FLAGS
from indep.core.arrows import parse as parse
from indep.core.graph import Graph
from indep.errors import IndepError
from indep.io.conventions import position
from indep.io.faults import shown

_IS_BARE = re.compile(r"(?!(?:node|edge|graph|subgraph)\Z)[0-9a-zA-Z_.]+").fullmatch


def compose(graph: Graph, *, strict: bool = True) -> str:
    """Unless `strict`, a name that dagitty can't hold is written with escapes that we read."""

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
        said = dict(graph.attributes.get(node, {}))
        place = position(said)
        said.pop("pos", None)
        parts = ["latent"] if node in graph.latent else []
        for key, text in said.items():
            value = " ".join(text.split()) if strict else text  # dagitty has no line breaks
            parts.append(key if key in FLAGS and not value else f"{spelled(key)}={spelled(value)}")
        parts += [f'pos="{place[0]},{place[1]}"'] if place else []
        return f"{spelled(node)} [{','.join(parts)}]" if parts else spelled(node)

    kind = {"undirected": "graph", "cpdag": "pdag", "pdag": "pdag"}.get(graph.kind, "dag")
    lines = [f"{kind} {{", *map(statement, graph.nodes)]
    lines += [f"{spelled(u)} {mark} {spelled(v)}" for u, mark, v in graph.edges]
    return "\n".join(lines) + "\n}\n"
