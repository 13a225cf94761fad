"""DOT text, rid of what Graphviz would misread in silence or run out of memory on."""

import re
from collections import Counter
from collections.abc import Collection

from indep import limits
from indep.core.progress import track
from indep.errors import ParseError
from indep.io.conventions import misspelling

GUARD = "\ue000"  # before a name that Graphviz would take for one of its own: "" or "%1"
_TOKEN = re.compile(
    r"(?P<space>[\s\ufeff\u200b]++|(?://|#).*+|/\*[\s\S]*?\*/)"
    r"""|(?:(?P<quoted>"(?>(?:[^"\\]++|\\[\s\S])*)"|'[^'\n]*+')"""
    r"|(?P<name>-?[\d.]++(?![\w.])|(?>(?:[\w.]|[^\0-\x7f\s\ufeff\u200b])+)))"
    r"(?P<is_key>(?=\s*+=))?"
    r"|(?P<mark>->|--)|(?P<backward><-)|(?P<sign>[][{};,=:+<])|(?P<other>.)"
)
_YES = re.compile(r"""(?i)\s*=\s*["']?(?:true|yes|1)(?![\w.])""")
OTHER = "other_"
_MOST_KEYS = 32  # each costs memory for every node, so any further ones are dropped
_COMPUTED = ("height", "bb", "lp", "xlp", "head_lp", "tail_lp", "lwidth", "lheight", "rects")
_NEAR_OUR_WORDS = ("constraint", "decorate")  # Graphviz's own, and no misspelt roles


def screened(text: str, keys: Collection[str]) -> str:
    """The same graph on the same lines, in a form that Graphviz reads rightly or not at all.

    Left to itself, it takes `a <-> b` for three nodes and `1a` for two, and ignores whatever
    follows the first graph. Attributes other than `keys` get the prefix `OTHER`, since some, such
    as `charset`, would change the reading.
    """
    pieces: list[str] = []
    last, offset, size = "", 0, _Size()
    others: dict[str, str] = {}
    for token in track(iter(lambda: _TOKEN.match(text, offset), None), "tokens"):  # noqa: B023
        start, offset, piece = token.start(), token.end(), ""
        if token["other"] or (token["backward"] and last != "="):
            raise ParseError.at(text, start, _stray(token[0]))
        if not token["space"]:
            if token[0][0] == "<":
                offset = _html_end(text, start)
            if token["is_key"] is None:
                last = piece = _respelled(text[start:offset], token, last)
            else:
                last = piece = _key(text, token, keys, others)
            if size.done:  # a last ; would start a second graph
                piece = ""
            if cause := size.count(token):
                raise ParseError.at(text, start, cause)
        pieces += piece, " ", "\n" * (text.count("\n", start, offset) - piece.count("\n"))
    return "".join(pieces)


def _key(text: str, token: re.Match[str], keys: Collection[str], others: dict[str, str]) -> str:
    if (key := token[0].strip("\"'").lower()) in keys:
        return key
    value = "true" if _YES.match(text, token.end()) else ""
    if key not in _NEAR_OUR_WORDS and (cause := misspelling(key, value)):
        raise ParseError.at(text, token.start(), cause)
    if len(others) < _MOST_KEYS and re.fullmatch(r"(?a)[a-z]\w*", key) and key not in _COMPUTED:
        others[key] = OTHER + key
    return others.get(key, "ignored")


def _respelled(piece: str, token: re.Match[str], last: str) -> str:
    if piece[0] == "<" and last == "=":
        text = piece if piece == "<->" else _html_text(piece)  # pydot leaves a `mark` unquoted
        piece = string(text.replace("\\", "\\\\"))
    elif piece[0] == "'":  # DiagrammeR
        piece = string(piece[1:-1].replace("\\", "\\\\"))
    elif token["name"] and not piece.isidentifier():
        piece = f'"{piece}"'
    if piece[0] in '"<' and piece[1] in f"%{GUARD}{piece[-1]}" and last != "+":
        return piece[0] + GUARD + piece[1:]
    return piece


class _Size:
    """Follows the tokens, to stop at what is too deep or, as in `{a b} -> {c d}`, too large.

    An end of an edge is a list of nodes with commas, or a subgraph. A subgraph that is named
    again still has its earlier nodes.
    """

    def __init__(self) -> None:
        self.most_edges = limits.DOT_EDGES.most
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
        if self.edges > self.most_edges:
            raise limits.DOT_EDGES.error()
        return None

    def _end(self, piece: str, last: str) -> None:
        if not (last == "," or last.lower() == "subgraph" or self.title):
            self.left, self.right = self.right * (last in ("->", "--")), 0
        if piece == "{":
            self.open.append((self.names, self.left, self.title))
            self.title, self.braces = "", self.braces + 1
            limits.DOT_SUBGRAPHS.check(self.braces - 1)
            limits.NESTING.check(len(self.open))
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


def string(text: str) -> str:
    return '"' + text.replace('"', '\\"') + '"'


def _html_end(text: str, start: int) -> int:
    depth = 0
    for bracket in re.compile("[<>]").finditer(text, start):
        if not (depth := depth + (1 if bracket[0] == "<" else -1)):
            return bracket.end()
    raise ParseError.at(text, start, "this < is never closed")


def _html_text(label: str) -> str:
    """The words of an HTML label such as `<<b>x</b>>`."""
    return re.sub(r"<[^<>]*>", "", label[1:-1]).strip()
