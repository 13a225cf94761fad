"""Mermaid's flowcharts. A node is named by its id, and its text is its label.

A class such as `latent` gives a role, and the class `plate` makes a subgraph a plate. What Mermaid
has no place for is packed into comments that start with `%% indep`.
"""

import re
from collections.abc import Hashable
from urllib.parse import unquote_plus

from indep import limits
from indep.core.declarations import Declarations
from indep.errors import ParseError
from indep.io import dialects, extras
from indep.io.conventions import LATENT_KEYS, NODE_FLAGS, mark_of, misspelling
from indep.io.diagram import Data, Diagram
from indep.io.faults import shown
from indep.io.graphs.mermaid_writer import HALF_DRAWN, plain
from indep.io.graphs.mermaid_writer import compose as compose

_GAP = re.compile(r"(?>(?:[\s;]+|%%\{(?>(?:%?[^%])*)%%|%%.*)*)")
_HEADER = re.compile(
    rf"(?i)\s*(?:---\n(?P<front>[\s\S]*?\n)\s*---)?{_GAP.pattern}"
    r"(?:graph|flowchart(?:-elk)?)\b[ \t]*(?P<direction>(?:TD|TB|BT|LR|RL)\b)?"
)
_END = re.compile(r"[^\S\n]*(?:[;\n]|\Z|(?=%%))")
_ID = r"(?>(?:[\w.'!#$*+?/]|-(?=\w)|:(?=\w))+)"
_TEXT = r'\s*"[^"]*"\s*|[^][(){}"]*'
_NODE = re.compile(
    rf"[^\S\n]*(?P<id>{_ID})"
    rf"(?:(?P<open>[\[({{>]++[/\\]?)(?P<text>{_TEXT})[/\\]?[\])}}]+"
    r'|@\{(?P<data>(?>(?:"[^"]*"|[^}"])*))\})?'
    r"(?::::(?P<class>\w+(?:-\w+)*))?"
)
_LINE = r"-{2,}(?=[-xo>])|={2,}(?=[=xo>])|-?\.++-"
_LINK = re.compile(
    rf"\s*(?:\w+@)?(?P<left>[xo<]?)(?:(?P<line>{_LINE}|~{{3,}})"
    rf'|(?:--|==|-\.)(?P<inner>\s*"[^"]*"\s*|(?>(?:(?!{_LINE}).)+))(?P<rest>{_LINE}))'
    r'(?P<right>[xo>]|(?<!\.-)[-=]|)\s*(?:\|(?P<label>\s*"[^"]*"\s*|[^|]*)\|\s*)?'
)
_AND = re.compile(r"[^\S\n]*&")
_LOOKS = re.compile(
    r"(?:style|classDef|linkStyle)[ \t][^;\n]*|direction[ \t]+\w\w\b|click[ \t].*"
    r"|acc(?:Title|Descr)\s*:.*|accDescr\s*\{[^}]*\}"
)
_CLASS = re.compile(r"class[ \t]+(?P<ids>[^\s;,]+(?:[ \t]*,[ \t]*[^\s;,]+)*)[ \t]+(?P<name>[\w-]+)")
_SUBGRAPH = re.compile(
    r'subgraph\b[ \t]*(?P<id>"[^"]*"|[^[;\n]*)[ \t]*(?:\[(?P<title>"[^"]*"|[^]\n]*)\])?'
)
_CLOSE = re.compile(r"end(?=\s|;|\Z)")
_PACKED = re.compile(rf"(?m)^[ \t]*%% indep (name|{extras.KEY})(?: of (\w+))?: ?(\S*)")


def parse(text: str) -> Declarations:
    return dialects.declarations(_Parser(text).parse())


class _Parser:
    def __init__(self, text: str):
        self.text, self.offset = text, 0
        self.diagram = Diagram()
        self.open: list[Data] = []  # the subgraphs around the statement in hand
        self.subgraphs: dict[str, Data] = {}
        self.homes: dict[str, list[Data]] = {}  # for each node, the subgraphs around it
        self.classes: list[tuple[str, str]] = []
        self.ends: dict[str, int] = {}  # where each node is first the end of a link

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.offset):
            self.offset = match.end()
        return match

    def need(self, pattern: re.Pattern[str], wanted: str) -> re.Match[str]:
        if match := self.take(pattern):
            return match
        rest = self.text[self.offset : self.offset + 80].partition("\n")[0]
        found = shown(rest) if rest.strip() else "the end of the line"
        raise ParseError.at(self.text, self.offset, f"expected {wanted}, found {found}")

    def parse(self) -> Diagram:
        header = self.need(_HEADER, "a flowchart, which starts like graph TD")
        if header["direction"] and header["direction"].upper() not in ("TD", "TB"):
            self.diagram.attributes["rankdir"] = header["direction"].upper()
        if title := re.search(r"(?m)^title:(.*)", header["front"] or ""):
            self.diagram.attributes["label"] = plain(title[1])
        while self.take(_GAP) and self.offset < len(self.text):
            self.statement()
        if self.open:
            raise ParseError.at(self.text, self.open[-1]["offset"], "this subgraph has no end")
        self.settle()
        return self.diagram

    def statement(self) -> None:
        start = self.offset
        if match := self.take(_SUBGRAPH):
            title = plain(match["title"] or match["id"])
            self.open = [*self.open, {"title": title, "offset": start}]
            self.subgraphs[match["id"].strip()] = self.open[-1]
            limits.NESTING.check(len(self.open))
        elif self.open and self.take(_CLOSE):
            self.open = self.open[:-1]
        elif match := self.take(_CLASS):
            for each in match["ids"].split(","):
                self.classify(each.strip(), match["name"], match.start("name"))
        elif not self.take(_LOOKS):
            left = self.group()
            while link := self.take(_LINK):
                right = self.group()
                self.join(left, link, right)
                left = right
            self.need(_END, "a link such as -->, or the end of the line")

    def group(self) -> list[str]:
        nodes = [self.node()]
        while self.take(_AND):
            nodes.append(self.node())
        return nodes

    def node(self) -> str:
        match = self.need(_NODE, "a node")
        node = match["id"]
        if node == "end":
            raise ParseError.at(self.text, match.start("id"), "this end closes no subgraph")
        if match["data"] and re.match(r"\s*(?:animat|curve)", match["data"]):  # a link's id
            return node
        data = self.diagram.nodes.setdefault(node, {})
        if match["open"]:
            data["label"] = plain(match["text"].rstrip("/\\"))
        for key, value in re.findall(r'(label|shape)\s*:\s*("[^"]*"|[^,\n]*)', match["data"] or ""):
            data[key] = plain(value)
        if data.get("label") == "" or data.get("shape") in ("junction", "f-circ", "filled-circle"):
            data["shape"] = "point"
        if match["class"]:
            self.classify(node, match["class"], match.start("class"))
        # Mermaid gives a node to the first subgraph to close of those that mention it.
        home = self.homes.get(node, [])
        if self.open and self.open[: len(home)] == home:
            self.homes[node] = self.open
        return node

    def classify(self, node: str, name: str, offset: int) -> None:
        if (name := name.lower()) in (*LATENT_KEYS, *NODE_FLAGS, "plate"):
            self.classes.append((node, name))
        elif cause := misspelling(name, "true"):
            cause = re.sub(r"\[(\w+)\]", r":::\1", cause.replace("attribute", "class"))
            raise ParseError.at(self.text, offset, cause)

    def join(self, left: list[str], link: re.Match[str], right: list[str]) -> None:
        line, start = link["line"] or link["rest"], link.start("left")
        ends = (link["left"] or "-").replace("<", ">"), link["right"].replace("=", "-") or "-"
        if "x" in ends:
            raise ParseError.at(self.text, start, "a link that ends in a cross is no kind of edge")
        if ends[0] not in ("-", ends[1]) and ends != ("o", ">"):
            cause = "Mermaid does not draw the left end of this link; write it from the other node"
            raise ParseError.at(self.text, start, cause)
        data = {"mark": mark_of(*ends)}
        if style := "dotted" if "." in line else {"=": "bold", "~": "invis"}.get(line[0]):
            data["style"] = style
        if (label := plain(link["label"] or link["inner"] or "")) != HALF_DRAWN:
            data["label"] = label
        limits.DECLARED_EDGES.check(len(self.diagram.edges) + len(left) * len(right))
        self.diagram.edges += [(u, v, data) for u in left for v in right]
        for node in (*left, *right) if style != "invis" else ():
            self.ends.setdefault(node, start)

    def settle(self) -> None:
        """Apply what may be said before or after the node that it is about."""
        nodes = self.diagram.nodes
        for name in self.subgraphs.keys() & self.ends.keys():
            cause = f"{name} is a subgraph, and a link to it is no edge; link its nodes"
            raise ParseError.at(self.text, self.ends[name], cause)
        for node, name in self.classes:
            if node in self.subgraphs:
                self.subgraphs[node][name] = True
            elif node in nodes and name != "plate":
                nodes[node] |= {extras.KEY: name} if name == "observed" else {name: True}
        for node, around in self.homes.items():
            nodes[node]["cluster"] = f"cluster{around[-1]['title']}"
            nodes[node]["plate"] = ",".join(each["title"] for each in around if "plate" in each)
        names: dict[Hashable, Hashable] = {k: k for k in nodes if k not in self.subgraphs}
        for key, node, text in _PACKED.findall(self.text):
            if key == "name" and node in names:
                names[node] = unquote_plus(text)
            elif node in names or not node:
                (nodes[node] if node else self.diagram.attributes)[extras.KEY] = text
        self.diagram.edges = [e for e in self.diagram.edges if e[0] in names and e[1] in names]
        self.diagram.rename(names)
