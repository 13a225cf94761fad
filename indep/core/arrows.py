"""Arrow text: dagitty's language, with the `dag { }` wrapper optional."""

import re
from collections.abc import Hashable, Iterable, Mapping
from functools import cache
from itertools import product

from indep import limits
from indep.core import indices
from indep.core.declarations import DECLARED_KINDS, FLAGS, ROLES, Declarations, is_set
from indep.core.edges import Edge
from indep.core.progress import track
from indep.core.words import BARE, COMMENT, QUOTED, composed, name, plain_lines, quote, unquote
from indep.errors import IndepError, ParseError

_LIKE_A_MARK = r"[-<>@\u2010-\u2015\u2212\u2190-\u21ff\u27f5-\u27ff]+|\\(?:to\b|[a-zA-Z]*arrow)"
_KINDS = "dag|pdag|cpdag|admg|graph|digraph|ug|" + "|".join(DECLARED_KINDS)
# Lines of prose above the wrapper, such as a title or the address of dagitty's page, are skipped.
_WRAPPER = re.compile(
    r"(?:(?>[^\S\n]*+(?:#|//)[^\n]*+|(?:(?!->|<-|--| o-o )[^\n{}\[→←↔])*)\n)*?[^\S\n]*+\ufeff?"
    rf"(?:strict\s+)?(?P<kind>{_KINDS})(?:[ \t]+(?:\w+|{QUOTED}))?\s*+\{{",
    re.IGNORECASE,
)
_SPELLINGS = str.maketrans({"→": "->", "←": "<-", "↔": "<->", "@": "o"})
_DOT_DEFAULTS = {"node", "edge", "graph"}
_LATENT = ("latent", "unobserved", "hidden")
_OF_NODES = (*ROLES, *FLAGS, "observed", "ellipsis", "plate")
_SYNONYMS = {
    **{flag: flag for flag in (*_OF_NODES[:-1], "decorative")},
    **dict.fromkeys((*_LATENT, "u", "l"), "latent"),
    **{flag[0]: flag for flag in FLAGS},
    "source": "exposure",
    "target": "outcome",
}
_MEANT = {
    **{word: flag for word, flag in _SYNONYMS.items() if len(word) > 1},
    "unmeasured": "latent",
    "constant": "fixed",
    "det": "deterministic",
    "selection": "selected",
}


@cache
def _tokens(spaced: bool) -> re.Pattern[str]:
    """A circle is the letter o, so it is one only between two nodes: `o -> b` has a node o.

    Where statements need no `;`, as in `dag { a o->b }`, the mark must be `spaced` too.
    """
    gap = r"[^\S\n]"
    node_next = rf"(?={gap}{'+' if spaced else '*'}[\w\"'{{“‘\u200e])"
    return re.compile(
        rf"(?<=[^\s;,{{<>→←↔@=\[-]){gap}++(?P<circle>o->|o→|o--|o-o\b){node_next}|"
        rf"(?>(?:{gap}++|[\ufeff\u200b\u200e]|{COMMENT}|//[^\n]*)*)"
        rf"(?:(?P<mark>(?:<-|←|--)o(?={gap}+[\w\"'{{“‘\u200e])|@-[>@-]|[<-]-@"
        r"|<->|<-|->|--(?![>-])|[→←↔])"
        rf"|(?P<name>-?{BARE}(?:{indices.INDEX})?)"
        rf"|(?P<quoted>{QUOTED}(?>(?:\s*+\+\s*+{QUOTED})*)(?P<index>{indices.INDEX})?)"
        r"|(?P<sign>[\n;,{}\[\]=])"
        r"|(?P<end>\Z)"
        rf"|(?P<other>{_LIKE_A_MARK}|[\s\S]))"
    )


def parse(text: str) -> Declarations:
    """Read arrow text, in time linear in the text and its edges."""
    return _Parser(plain_lines(text)).parse()


class _Parser:
    """Recursive descent with one token of lookahead: `kind`, `value`, and its `offset`."""

    def __init__(self, text: str):
        self.text = text
        self.wrapper = _WRAPPER.match(text)
        kind = self.wrapper["kind"].lower() if self.wrapper else ""
        pattern = _tokens(spaced=kind not in ("", "pag"))
        tokens = pattern.finditer(text, self.wrapper.end() if self.wrapper else 0)
        self.tokens = track(tokens, "tokens")
        self.found = Declarations(kind=kind if kind in DECLARED_KINDS else "")
        self.kind = self.value = self.previous = ""
        self.offset = 0
        self.has_indices = False
        self.spelling: dict[str, str] = {}  # the first of each name with accents
        self.in_a_row = False  # whether the open braces hold rank=same
        # Text that would be misread if the graph had this node, with its offset and the cause.
        self.doubts: dict[str, tuple[int, str]] = {}
        self.advance()

    def advance(self) -> str:
        """Move on, and return the value that was passed. A sign is its own kind."""
        passed, self.previous = self.value, self.kind
        match = next(self.tokens)
        kind = match.lastgroup or ""
        self.value, self.offset = match[kind], match.start(kind)
        self.kind = self.value if kind == "sign" else kind
        if kind == "quoted":
            parts = re.findall(QUOTED, self.value)  # "a" + "b"
            self.value = "".join(map(unquote, parts))
            if match["index"]:
                self.value = indices.canonical(self.value + match["index"])
        elif kind == "circle":
            self.kind = "mark"
        elif kind == "other":
            raise self.error(self.stray())
        return passed

    def stray(self) -> str:
        if self.value in "\"'“‘":
            return "this quote is never closed"
        if re.match(_LIKE_A_MARK, self.value):
            return (
                f"{self.value!r} is not an edge mark; the marks are ->, <-, --, <->, o->, o-o, o--"
            )
        return f"unexpected {self.value!r}; put a name that holds it in double quotes"

    def error(self, cause: str) -> ParseError:
        return ParseError.at(self.text, self.offset, cause)

    def expected(self, wanted: str) -> ParseError:
        found = {"end": "the end", "\n": "the end of the line"}.get(self.kind, repr(self.value))
        return self.error(f"expected {wanted}, found {found}")

    def skip(self, *kinds: str) -> None:
        while self.kind in kinds:
            self.advance()

    def parse(self) -> Declarations:
        self.block(depth=1 if self.wrapper else 0)
        self.skip("\n", ";")
        if self.kind != "end":
            raise self.expected("nothing after the closing brace")
        for node, (offset, cause) in self.doubts.items():
            if node in self.found.nodes and not self.wrapper:  # in it, dagitty's reading stands
                raise ParseError.at(self.text, offset, cause)
        return self.found

    def block(self, depth: int) -> dict[str, None]:
        """Statements up to the closing brace, or at depth 0 to the end. Gives their nodes."""
        if depth > limits.NESTING.most:
            raise self.error(str(limits.NESTING.error()))
        outer, self.in_a_row = self.in_a_row, False
        members: dict[str, None] = {}
        in_group = depth > bool(self.wrapper)
        separators = ("\n", ";", ",") if in_group else ("\n", ";")
        while True:
            self.skip(*separators)
            if self.kind == ("}" if depth else "end"):
                break
            if self.kind == "end":
                raise self.expected("a closing brace")
            if self.kind == ",":
                raise self.error("put ; between statements, or braces around a group: {A B}")
            if depth == 0 and self.kind == self.previous == "name":
                raise self.error("put ; between statements, or quotes around a name with spaces")
            self.statement(members, depth)
        if self.in_a_row:
            self.found.rows.append(list(members))
        self.in_a_row = outer
        if depth:
            self.advance()
        return members

    def statement(self, members: dict[str, None], depth: int) -> None:
        start, bare = self.offset, self.kind == "name"
        left = self.group(depth)
        if self.kind == "=" and len(left) == 1:  # an option of the drawing, such as bb="0,0,1,1"
            self.doubts[left[0]] = self.offset, "= sets an option; for an edge write -> or <-"
            self.advance()
            self.option(left[0], self.word("a value"), start)
            return
        if bare and self.kind == "{" and not depth and re.fullmatch(_KINDS, left[0].lower()):
            cause = f"{left[0]} {{ }} must hold the whole graph; put # before the lines of a title"
            raise ParseError.at(self.text, start, cause)
        if bare and self.wrapper and self.kind == "[" and left[0] in _DOT_DEFAULTS:
            for key, value in self.edge_attributes().items():
                if left[0] == "graph":
                    self.option(key, value, start)
            return
        if bare and self.wrapper and left[0] == "subgraph" and self.kind in ("name", "quoted", "{"):
            raise ParseError.at(self.text, start, "subgraph is a word of DOT; read a .dot file")
        self.declare(left, members)
        if self.kind == "[":
            self.describe(left)
        elif (
            bare and self.kind != "mark" and _like_an_edge(left[0]) and depth <= bool(self.wrapper)
        ):
            cause = f"for an edge write -- or ->; for a node called {left[0]}, put it in quotes"
            raise ParseError.at(self.text, start, cause)
        while self.at_mark():
            place, mark = self.offset, self.advance()
            mark = mark if mark == "->" else mark.translate(_SPELLINGS)
            self.skip("\n")
            right = self.group(depth)
            self.declare(right, members)
            edges = self.join(left, mark, right, place)
            left = right
            if self.kind == "[" and (said := self.edge_attributes()):
                for edge in edges:
                    self.found.edge_attributes.setdefault(edge, {}).update(said)

    def option(self, key: str, value: str, offset: int) -> None:
        key = key.lower()
        if key in (*_OF_NODES, *_LATENT):
            raise ParseError.at(self.text, offset, f"{key} goes after a node, as in A [{key}]")
        if key == "kind":
            raise ParseError.at(
                self.text, offset, f"put the graph in {value} {{ }} to give its kind"
            )
        if (key, value.lower()) == ("rank", "same"):
            self.in_a_row = True
        elif key != "bb":  # the frame of dagitty's canvas
            self.found.options[key] = value

    def at_mark(self) -> bool:
        """Whether an edge mark comes next, on this line or a later one."""
        self.skip("\n")
        return self.kind == "mark"

    def word(self, wanted: str) -> str:
        if self.kind != "name" and self.kind != "quoted":
            raise self.expected(wanted)
        return self.advance()

    def group(self, depth: int) -> list[str]:
        if self.kind == "name" and self.value[-1] == ".":
            stem = self.value.rstrip(".")
            slip = "drop the full stop" if stem else "write out the nodes that the dots stand for"
            cause = f"{slip}; for a node called {self.value} put it in quotes"
            self.doubts[stem or self.value] = self.offset, cause
        if self.kind != "{":
            return [self.node()]
        self.advance()
        return list(self.block(depth + 1))

    def node(self) -> str:
        bare = self.kind == "name"
        node = self.advance() if bare else self.word("a node")
        if node[-1:] == "]":
            self.has_indices = True
            node = indices.canonical(node) if bare else node
        return node if node.isascii() else self.spelling.setdefault(composed(node), node)

    def declare(self, nodes: list[str], members: dict[str, None]) -> None:
        for node in nodes:
            members[node] = self.found.nodes[node] = None

    def join(self, left: list[str], mark: str, right: list[str], offset: int) -> list[Edge]:
        limits.DECLARED_EDGES.check(len(self.found.edges) + len(left) * len(right))
        edges: list[Edge] = list(product(left, (mark,), right))
        try:
            for edge in edges if self.has_indices else ():
                indices.check_edge(*edge)
        except IndepError as error:
            raise ParseError.at(self.text, offset, str(error)) from None
        self.found.edges += edges
        return edges

    def attributes(self) -> dict[str, str]:
        touching = not self.text[self.offset - 1].isspace()
        self.advance()
        found: dict[str, str] = {}
        while True:
            self.skip("\n", ",", ";")
            if self.kind == "]":
                self.advance()
                return found
            start, bare = self.offset, self.kind == "name"
            key, value = self.word("an attribute or ]").lower(), None
            if self.kind == "=":
                self.advance()
                value = self.word("a value")
            if bare and (cause := misspelling(key, value)):
                raise ParseError.at(self.text, start, cause)
            if value is not None:
                found["latent" if key in _LATENT else key] = value
            elif touching and key not in _SYNONYMS:
                cause = (
                    f"unknown attribute {key!r}; an index is a number or a time, as in X[1] and "
                    'X[t-1], a plate is X [plate="N"], and any other name goes in double quotes'
                )
                raise ParseError.at(self.text, start, cause)
            else:
                found[_SYNONYMS.get(key, key)] = ""

    def describe(self, nodes: list[str]) -> None:
        attributes = self.attributes()
        # DoWhy's observed="no" is the same mark. A bare `observed` stays, as figures shade by it.
        observed = attributes.pop("observed") if attributes.get("observed") else "yes"
        if is_set(attributes.pop("latent", "no")) or not is_set(observed):
            self.found.latent += nodes
        for node in nodes if attributes else ():
            self.found.attributes.setdefault(node, {}).update(attributes)

    def edge_attributes(self) -> dict[str, str]:
        """Texts such as `label`, but none that was meant to change the graph."""
        start, found = self.offset, self.attributes()
        for key, value in found.items():
            if key in _OF_NODES:
                cause = f"[{key}] here would describe the edge; give the node its own statement"
                raise ParseError.at(self.text, start, cause)
            if key == "dir" or (key == "arrowhead" and value in ("none", "odot")):
                raise ParseError.at(self.text, start, f"write <-, <-> or -- in place of {key}")
            if key == "style" and "invis" in value:
                raise ParseError.at(self.text, start, "invis is a word of DOT; read a .dot file")
        return found


def _like_an_edge(node: str) -> bool:
    return "-" in str(indices.split(node).variable)


def misspelling(key: str, value: str | None) -> str:
    """What an unknown attribute was meant to be, if ignoring it would change the graph."""
    if key == "plate" and value is None:
        return 'a plate needs its label, as in plate="N"'
    if key in _SYNONYMS or key in ("plate", "pos", "label"):
        return ""
    from difflib import get_close_matches

    if key[:1] == "p" and (sorted(key) == sorted("plate") or key in ("plates", "plat", "plte")):
        return f'unknown attribute {key!r}; did you mean plate="N"?'
    if value is None or value.lower() in ("true", "yes", "1"):
        # With a value it may be another attribute, such as DOT's fixedsize=true or selection=yes.
        meant, cutoff = (_MEANT, 0.7) if value is None else (_MEANT.keys() & _SYNONYMS, 0.8)
        for near in get_close_matches(key[:40], meant, 1, cutoff):
            return f"unknown attribute {key!r}; did you mean [{_MEANT[near]}]?"
    return ""


def _described(text: str, attributes: Mapping[str, str]) -> str:
    parts = []
    for key, value in attributes.items():
        if not value and _SYNONYMS.get(key) == key:
            parts.append(key)
        else:
            parts.append(f"{quote(key) if misspelling(key, value) else name(key)}={quote(value)}")
    return f"{text} [{', '.join(parts)}]" if parts else text


def node_statement(node: Hashable, latent: bool, attributes: Mapping[str, str]) -> str:
    """A node's declaration, as in `U [latent, pos="0,1"]`."""
    text = str(node)
    text = quote(text) if _like_an_edge(text) or text in _DOT_DEFAULTS else name(node)
    return _described(text, {"latent": "", **attributes} if latent else attributes)


def edge_statements(edges: Iterable[Edge]) -> list[str]:
    return [f"{name(u)} {mark} {name(v)}" for u, mark, v in edges]


def statements(found: Declarations) -> list[str]:
    """The statements that declare all of `found` but its kind."""
    joined = {node for u, _, v in found.edges for node in (u, v)}
    latent = set(found.latent)
    options = [f"{name(key)}={quote(value)}" for key, value in found.options.items()]
    nodes = [
        node_statement(node, node in latent, found.attributes.get(node, {}))
        for node in found.nodes
        if node not in joined or node in latent or node in found.attributes
    ]
    edges = edge_statements(found.edges)
    if found.edge_attributes:
        said = (found.edge_attributes.get(edge, {}) for edge in found.edges)
        edges = list(map(_described, edges, said))
    rows = [f"{{rank=same; {'; '.join(map(name, row))}}}" for row in found.rows]
    return options + nodes + edges + rows
