"""DOT. Graphviz parses it, once the text is rid of what Graphviz would misread in silence."""

import os
import re
import tempfile
import threading
from typing import Any

from indep.core.arrows import FLAGS, MAX_EDGES, MAX_NESTING, Declarations
from indep.core.conventions import (
    DOT_EDGE_ATTRIBUTES,
    LATENT_KEYS,
    describe_dot,
    dot_mark,
    html_text,
    position,
    upward,
)
from indep.core.graph import Graph
from indep.errors import IndepError, ParseError, TooLargeError
from indep.formats.faults import check_printable, fault, shown

_NODE_ATTRIBUTES = ("label", "pos", *LATENT_KEYS, *FLAGS)
_KEPT = {*_NODE_ATTRIBUTES, *DOT_EDGE_ATTRIBUTES, "key"}
_GUARD = "\ue000"  # before a name that Graphviz would take for one of its own: "" or "%1"
_TOKEN = re.compile(
    r"(?P<space>[\s\ufeff\u200b]++|(?://|#).*+|/\*[\s\S]*?\*/)"
    r"""|(?:(?P<quoted>"(?:[^"\\]++|\\[\s\S])*+"|'[^'\n]*+')"""
    r"|(?P<name>-?[\d.]++(?![\w.])|(?:[\w.]|[^\0-\x7f\s\ufeff\u200b])++))(?P<is_key>(?=\s*+=))?"
    r"|(?P<mark>->|--)|(?P<backward><-)|(?P<sign>[][{};,=:+<])|(?P<other>.)"
)
_STANDARD_ERROR = threading.Lock()


def parse(text: str) -> Declarations:
    graph = _graphviz(_screened(text))
    found, directed = Declarations(), graph.is_directed()
    # `dict(item.attr)` would leave out what an item inherits.
    keys = [key for key in _NODE_ATTRIBUTES if key in graph.node_attr]
    for node in graph.nodes_iter():
        describe_dot(
            found, _plain(node), {key: _plain(node.attr[key]) for key in keys if node.attr[key]}
        )
    keys = [key for key in DOT_EDGE_ATTRIBUTES if key in graph.edge_attr]
    for edge in graph.edges_iter():
        if mark := dot_mark({key: _plain(edge.attr[key]) for key in keys}, directed):
            found.edges.append((_plain(edge[0]), mark, _plain(edge[1])))
    return found


def _plain(text: str) -> str:
    return str(text).removeprefix(_GUARD)


def _screened(text: str) -> str:
    """The same graph on the same lines, in a form that Graphviz reads rightly or not at all.

    Left to itself, it takes `a <-> b` for three nodes and `1a` for two, and ignores whatever
    follows the first graph.
    """
    pieces: list[str] = []
    last, offset, braces = "", 0, _Braces()
    while token := _TOKEN.match(text, offset):
        start, offset, piece = token.start(), token.end(), ""
        if token["other"] or (token["backward"] and last != "="):
            raise ParseError.at(text, start, _stray(token[0]))
        if not token["space"]:
            if token[0][0] == "<":
                offset = _html_end(text, start)
            last = piece = _respelled(text[start:offset], token, last)
            if cause := braces.count(token):
                raise ParseError.at(text, start, cause)
        pieces += piece, " ", "\n" * (text.count("\n", start, offset) - piece.count("\n"))
    return "".join(pieces)


def _respelled(piece: str, token: re.Match[str], last: str) -> str:
    if token["is_key"] is not None and piece.strip('"') not in _KEPT:
        return "ignored"  # each new key costs memory for every node, and `charset` would mislead
    if piece[0] == "<" and last == "=":
        piece = _string(html_text(piece).replace("\\", "\\\\"))
    elif piece[0] == "'":  # DiagrammeR
        piece = _string(piece[1:-1].replace("\\", "\\\\"))
    elif token["name"] and not piece.isidentifier():
        piece = f'"{piece}"'
    if piece[0] in '"<' and piece[1] in f"%{_GUARD}{piece[-1]}" and last != "+":
        return piece[0] + _GUARD + piece[1:]
    return piece


class _Braces:
    """Follows the braces, to stop at what is too deep or, as in `{a b} -> {c d}`, too large."""

    def __init__(self) -> None:
        self.names = self.edges = 0
        self.open: list[tuple[int, int]] = []  # for each group: `names` and `joined` at its start
        self.size = 0  # of the group that has just closed
        self.joined = 0  # of the group whose edges lead to what comes next
        self.done = False

    def count(self, token: re.Match[str]) -> str | None:
        """Take in a token, and say what is wrong with it, if anything."""
        if self.done and token[0] != ";":
            return "expected nothing after the graph's closing brace"
        size, self.size = self.size, 0
        if token["mark"]:
            self.joined = size
        elif token[0] == "{":
            self.open.append((self.names, self.joined))
            self.joined = 0
        elif token[0] == "}" and self.open:
            names, joined = self.open.pop()
            self.size, self.done = self.names - names, not self.open
            self.edges += self.size * joined
        elif not token["sign"]:
            self.names += 1
        if self.edges > MAX_EDGES:
            raise TooLargeError(f"the text declares more than {MAX_EDGES:,} edges")
        too_deep = len(self.open) > MAX_NESTING
        return f"braces are nested more than {MAX_NESTING} deep" if too_deep else None


def _stray(piece: str) -> str:
    if piece == "<-":
        return "DOT has no <- or <->; write a -> b [dir=back] or [dir=both], or read it as .dagitty"
    if piece in "\"'":
        return "this quote is never closed"
    return f"unexpected {piece!r}; put a name that holds it in double quotes"


def _string(text: str) -> str:
    return '"' + text.replace('"', '\\"') + '"'


def _html_end(text: str, start: int) -> int:
    depth = 0
    for bracket in re.compile("[<>]").finditer(text, start):
        if not (depth := depth + (1 if bracket[0] == "<" else -1)):
            return bracket.end()
    raise ParseError.at(text, start, "this < is never closed")


def _graphviz(text: str) -> Any:
    """Graphviz reports errors only on the C standard error, and after some returns half a graph."""
    import pygraphviz

    with _STANDARD_ERROR, tempfile.TemporaryFile() as report:
        saved = os.dup(2)
        os.dup2(report.fileno(), 2)
        try:
            graph = pygraphviz.AGraph().from_string(text)
        except pygraphviz.DotError:
            graph = None
        finally:
            os.dup2(saved, 2)
            os.close(saved)
        report.seek(0)
        said = report.read().decode(errors="replace").replace(_GUARD, "")
    if error := re.search(r"Error: (.*) in line (\d+)(.*)", said):
        cause = error[1].replace("memory exhausted", "too long a chain for Graphviz")
        raise fault(int(error[2]), cause + error[3][:80])
    if graph is None:
        raise IndepError("expected a graph or digraph in DOT")
    return graph


def compose(graph: Graph) -> str:
    import graphviz
    from graphviz.quoting import attr_list

    undirected = graph.kind == "undirected"
    dot = graphviz.Graph() if undirected else graphviz.Digraph()
    # Statements go straight to the body, because `dot.edge` takes a colon for a port.
    for node in graph.nodes:
        said = graph.attributes.get(node, {})
        shown_as = said.get("label", str(node))
        attributes = {flag: "true" for flag in FLAGS if flag in said}
        if node in graph.latent:
            attributes |= {"latent": "true", "observed": "no", "style": "dashed"}
        if "label" in said or re.search(r"[\\&]|^%", shown_as):
            check_printable([shown_as], "DOT")
            attributes["label"] = graphviz.escape(shown_as.replace("&", "&amp;"))
        if pos := upward(position(said)):
            attributes["pos"] = f"{pos}!"
        dot.body.append(f"\t{_id(node)}{attr_list(kwargs=attributes)}\n")
    for u, mark, v in graph.edges:
        way = {} if undirected or mark == "->" else {"dir": "both" if mark == "<->" else "none"}
        link = "--" if undirected else "->"
        dot.body.append(f"\t{_id(u)} {link} {_id(v)}{attr_list(kwargs=way)}\n")
    return str(dot.source)


def _id(node: object) -> str:
    """In quotes, a backslash can't stand before a quote or a line end. In angle brackets it can."""
    check_printable([text := str(node)], "DOT")
    if re.fullmatch(r"(?a)(?!(?i:node|edge|graph|digraph|subgraph|strict)\Z)[^\W\d]\w*", text):
        return text
    if not re.search(r'\\(?:["\n]|\Z)', text):
        return _string(text)
    if re.search("[<>]|^[-%]", text):
        raise IndepError(f"DOT can't hold the name {shown(text)}")
    return f"<{text}>"
