"""Arrow text: dagitty's language, with the `dag { }` wrapper optional."""

import re
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field

from indep.core.progress import track
from indep.core.words import BARE, COMMENT, QUOTED, name, plain_lines, quote, unquote
from indep.errors import ParseError, TooLargeError

MAX_NESTING = 100
MAX_EDGES = 10_000_000
FLAGS = ("exposure", "outcome", "adjusted", "selected")

_LIKE_A_MARK = r"[-<>@\u2010-\u2015\u2212\u2190-\u21ff\u27f5-\u27ff]+|\\(?:to\b|[a-zA-Z]*arrow)"
_TOKEN = re.compile(
    rf"(?:[^\S\n]|[\ufeff\u200b\u200e]|{COMMENT}|//[^\n]*)*+"
    r"(?:(?P<mark><->|<-(?!@)|->|--(?![@>-])|[→←↔])"
    r"|(?P<name>-?" + BARE + r")"
    rf"|(?P<quoted>{QUOTED}(?:\s*+\+\s*+{QUOTED})*+)"
    r"|(?P<sign>[\n;,{}\[\]=])"
    r"|(?P<end>\Z)"
    rf"|(?P<other>{_LIKE_A_MARK}|[\s\S]))"
)
_MARKS = {"→": "->", "←": "<-", "↔": "<->"}
_KINDS = "dag|pdag|cpdag|admg|graph|digraph|ug|mag|pag"
# Lines of prose above the wrapper, such as a title or the address of dagitty's page, are skipped.
_WRAPPER = re.compile(
    r"(?:(?>[^\S\n]*+(?:#|//)[^\n]*+|(?:(?!->|<-|--)[^\n{}\[→←↔])*+)\n)*?[^\S\n]*+\ufeff?"
    rf"(?:strict\s+)?(?P<kind>{_KINDS})(?:[ \t]+(?:\w+|{QUOTED}))?\s*+\{{",
    re.IGNORECASE,
)
_DOT_DEFAULTS = {"node", "edge", "graph"}
_LATENT = ("latent", "unobserved", "hidden")
_SYNONYMS = {
    **dict.fromkeys((*_LATENT, "u", "l"), "latent"),
    **{flag: flag for flag in (*FLAGS, "observed")},
    **{flag[0]: flag for flag in FLAGS},
    "source": "exposure",
    "target": "outcome",
}


@dataclass
class Declarations:
    """What a source says of a graph, before any of it is checked."""

    nodes: dict[Hashable, None] = field(default_factory=dict)
    edges: list[tuple[Hashable, str, Hashable]] = field(default_factory=list)
    latent: list[Hashable] = field(default_factory=list)
    attributes: dict[Hashable, dict[str, str]] = field(default_factory=dict)


def is_set(flag: object) -> bool:
    """Whether the value of a flag says yes. No value at all does."""
    return str(flag).strip().lower() not in ("no", "false", "0", "0.0")


def parse(text: str) -> Declarations:
    """Read arrow text, in time linear in the text and its edges."""
    return _Parser(plain_lines(text)).parse()


class _Parser:
    """Recursive descent with one token of lookahead: `kind`, `value`, and its `offset`."""

    def __init__(self, text: str):
        self.text = text
        self.wrapper = _WRAPPER.match(text)
        tokens = _TOKEN.finditer(text, self.wrapper.end() if self.wrapper else 0)
        self.tokens = track(tokens, "tokens")
        self.found = Declarations()
        self.kind = self.value = self.previous = ""
        self.offset = 0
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
            self.value = "".join(map(unquote, re.findall(QUOTED, self.value)))  # "a" + "b"
        elif kind == "other":
            raise self.error(self.stray())
        return passed

    def stray(self) -> str:
        if self.value in "\"'“‘":
            return "this quote is never closed"
        if re.match(_LIKE_A_MARK, self.value):
            return f"{self.value!r} is not an edge mark; the marks are ->, <-, -- and <->"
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
        if self.wrapper and (kind := self.wrapper["kind"].lower()) in ("mag", "pag"):
            cause = f"a {kind.upper()} is not supported: its marks mean something else"
            raise ParseError.at(self.text, self.wrapper.start("kind"), cause)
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
        if depth > MAX_NESTING:
            raise self.error(f"braces are nested more than {MAX_NESTING} deep")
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
        if depth:
            self.advance()
        return members

    def statement(self, members: dict[str, None], depth: int) -> None:
        start, bare = self.offset, self.kind == "name"
        left = self.group(depth)
        if self.kind == "=" and len(left) == 1:  # an option of the drawing, such as bb="0,0,1,1"
            self.doubts[left[0]] = self.offset, "= sets an option; for an edge write -> or <-"
            self.advance()
            self.word("a value")
            return
        if bare and self.kind == "{" and not depth and re.fullmatch(_KINDS, left[0].lower()):
            cause = f"{left[0]} {{ }} must hold the whole graph; put # before the lines of a title"
            raise ParseError.at(self.text, start, cause)
        if bare and self.wrapper and self.kind == "[" and left[0] in _DOT_DEFAULTS:
            self.edge_attributes()
            return
        if bare and self.wrapper and left[0] == "subgraph" and self.kind in ("name", "quoted", "{"):
            raise ParseError.at(self.text, start, "subgraph is a word of DOT; read a .dot file")
        self.declare(left, members)
        if self.kind == "[":
            self.describe(left)
        elif bare and self.kind != "mark" and "-" in left[0] and depth <= bool(self.wrapper):
            cause = f"for an edge write -- or ->; for a node called {left[0]}, put it in quotes"
            raise ParseError.at(self.text, start, cause)
        while self.at_mark():
            mark = self.advance()
            self.skip("\n")
            right = self.group(depth)
            self.declare(right, members)
            self.join(left, _MARKS.get(mark, mark), right)
            left = right
            if self.kind == "[":
                self.edge_attributes()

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
            return [self.word("a node")]
        self.advance()
        return list(self.block(depth + 1))

    def declare(self, nodes: list[str], members: dict[str, None]) -> None:
        for node in nodes:
            members[node] = self.found.nodes[node] = None

    def join(self, left: list[str], mark: str, right: list[str]) -> None:
        edges = self.found.edges
        if len(edges) + len(left) * len(right) > MAX_EDGES:
            raise TooLargeError(f"the text declares more than {MAX_EDGES:,} edges")
        for u in left:
            for v in right:
                edges.append((u, mark, v))

    def attributes(self) -> dict[str, str]:
        touching = not self.text[self.offset - 1].isspace()
        self.advance()
        found: dict[str, str] = {}
        while True:
            self.skip("\n", ",", ";")
            if self.kind == "]":
                self.advance()
                return found
            start, key = self.offset, self.word("an attribute or ]").lower()
            if self.kind == "=":
                self.advance()
                found["latent" if key in _LATENT else key] = self.word("a value")
            elif key not in _SYNONYMS and (cause := _slip(key, touching)):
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

    def edge_attributes(self) -> None:
        """Pass over attributes such as `pos`, but not one whose loss would change the graph."""
        start = self.offset
        for key, value in self.attributes().items():
            if key in ("latent", "observed"):
                cause = f"[{key}] here would describe the edge; give the node its own statement"
                raise ParseError.at(self.text, start, cause)
            if key == "dir" or (key == "arrowhead" and value in ("none", "odot")):
                raise ParseError.at(self.text, start, f"write <-, <-> or -- in place of {key}")
            if key == "style" and "invis" in value:
                raise ParseError.at(self.text, start, "invis is a word of DOT; read a .dot file")


def _slip(flag: str, touching: bool) -> str:
    """What an unknown flag was meant to be, if ignoring it would change the graph."""
    from difflib import get_close_matches

    if get_close_matches(flag[:40], (*_LATENT, "unmeasured"), cutoff=0.7):
        return f"unknown attribute {flag!r}; a node that can't be observed is [latent]"
    if touching:
        return f'unknown attribute {flag!r}; put a name such as "X[1]" in double quotes'
    return ""


def node_statement(node: Hashable, latent: bool, attributes: Mapping[str, str]) -> str:
    """A node's declaration, as in `U [latent, pos="0,1"]`."""
    text = quote(str(node)) if "-" in str(node) else name(node)
    parts = ["latent"] if latent else []
    for key, value in attributes.items():
        parts.append(f"{name(key)}={quote(value)}" if value or _SYNONYMS.get(key) != key else key)
    return f"{text} [{', '.join(parts)}]" if parts else text


def edge_statements(edges: Iterable[tuple[Hashable, str, Hashable]]) -> list[str]:
    return [f"{name(u)} {mark} {name(v)}" for u, mark, v in edges]
