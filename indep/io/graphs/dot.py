"""DOT. Graphviz parses it, once the text is rid of what Graphviz would misread in silence."""

import os
import re
import tempfile
import threading
from collections import Counter
from typing import Any

from indep.core.arrows import FLAGS, MAX_NESTING, Declarations
from indep.core.graph import Graph
from indep.core.progress import track
from indep.errors import IndepError, ParseError, TooLargeError
from indep.io import extras
from indep.io.conventions import (
    DOT_EDGE_ATTRIBUTES,
    LATENT_KEYS,
    describe_dot,
    dot_mark,
    html_text,
    position,
    upward,
)
from indep.io.faults import check_printable, fault, shown

MAX_EDGES = 4_000_000  # fewer than in arrow text, as Graphviz keeps a copy of each
MAX_SUBGRAPHS = 100_000  # each takes 10 kB there

_NODE_ATTRIBUTES = ("label", "pos", extras.KEY, *LATENT_KEYS, *FLAGS)
_EDGE_ATTRIBUTES = (*DOT_EDGE_ATTRIBUTES, "mark")
_KEPT = {*_NODE_ATTRIBUTES, *_EDGE_ATTRIBUTES, "key"}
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
    for node in track(graph.nodes_iter(), "nodes", len(graph)):
        said = {key: _plain(node.attr[key]) for key in keys if node.attr[key]}
        describe_dot(found, _plain(node), said)
        extras.restore(found, _plain(node), said)
    keys = [key for key in _EDGE_ATTRIBUTES if key in graph.edge_attr]
    for edge in track(graph.edges_iter(), "edges"):
        said = {key: _plain(edge.attr[key]) for key in keys}
        if mark := said.get("mark") or dot_mark(said, directed):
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
    last, offset, size = "", 0, _Size()
    for token in track(iter(lambda: _TOKEN.match(text, offset), None), "tokens"):  # noqa: B023
        start, offset, piece = token.start(), token.end(), ""
        if token["other"] or (token["backward"] and last != "="):
            raise ParseError.at(text, start, _stray(token[0]))
        if not token["space"]:
            if token[0][0] == "<":
                offset = _html_end(text, start)
            last = piece = _respelled(text[start:offset], token, last)
            if cause := size.count(token):
                raise ParseError.at(text, start, cause)
        pieces += piece, " ", "\n" * (text.count("\n", start, offset) - piece.count("\n"))
    return "".join(pieces)


def _respelled(piece: str, token: re.Match[str], last: str) -> str:
    if token["is_key"] is not None and piece.strip('"') not in _KEPT:
        return "ignored"  # each new key costs memory for every node, and `charset` would mislead
    if piece[0] == "<" and last == "=":
        text = piece if piece == "<->" else html_text(piece)  # pydot leaves a `mark` unquoted
        piece = _string(text.replace("\\", "\\\\"))
    elif piece[0] == "'":  # DiagrammeR
        piece = _string(piece[1:-1].replace("\\", "\\\\"))
    elif token["name"] and not piece.isidentifier():
        piece = f'"{piece}"'
    if piece[0] in '"<' and piece[1] in f"%{_GUARD}{piece[-1]}" and last != "+":
        return piece[0] + _GUARD + piece[1:]
    return piece


class _Size:
    """Follows the tokens, to stop at what is too deep or, as in `{a b} -> {c d}`, too large.

    An end of an edge is a list of nodes with commas, or a subgraph. A subgraph that is named
    again still has its earlier nodes.
    """

    def __init__(self) -> None:
        self.names = self.edges = self.braces = 0
        self.left = self.right = 0  # the nodes at the two ends of the edge in hand
        self.open: list[tuple[int, int, str]] = []  # `names` and `left` at a brace, and its title
        self.subgraphs: Counter[str] = Counter()
        self.title, self.last, self.in_list, self.done = "", "", False, False

    def count(self, token: re.Match[str]) -> str | None:
        """Take in a token, and say what is wrong with it, if anything."""
        piece, last, self.last = token[0], self.last, token[0]
        if self.done and piece != ";":
            return "expected nothing after the graph's closing brace"
        if self.in_list or piece == "[":
            self.in_list = piece != "]"
        elif piece == "}":
            self._close()
        elif last.lower() == "subgraph" and piece != "{":
            self.title = piece.strip('"')
        elif piece not in ("->", "--", ",", ":", "+") and last not in (":", "+"):
            self._end(piece, last)
        if self.edges > MAX_EDGES or self.braces > MAX_SUBGRAPHS + 1:
            raise TooLargeError(
                f"the text declares more than {MAX_EDGES:,} edges or {MAX_SUBGRAPHS:,} subgraphs"
            )
        too_deep = len(self.open) > MAX_NESTING
        return f"braces are nested more than {MAX_NESTING} deep" if too_deep else None

    def _end(self, piece: str, last: str) -> None:
        if not (last == "," or last.lower() == "subgraph" or self.title):
            self.left, self.right = self.right * (last in ("->", "--")), 0
        if piece == "{":
            self.open.append((self.names, self.left, self.title))
            self.title, self.braces = "", self.braces + 1
        elif piece != ";" and piece.lower() != "subgraph":
            self.names += 1
            self.right += 1
            self.edges += self.left

    def _close(self) -> None:
        if self.open:
            names, self.left, title = self.open.pop()
            self.right = self.names - names + self.subgraphs[title]
            self.subgraphs[title] = self.right if title else 0
            self.edges += self.left * self.right
            self.done = not self.open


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
        if rest := extras.packed(said, FLAGS):
            attributes[extras.KEY] = rest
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
