"""The table of formats. A new format is one module and one row here.

A text's format is told by how it starts or, where that does not tell, by the file's extension.
"""

import os
import re
from collections.abc import Mapping
from importlib import import_module
from itertools import islice
from types import ModuleType
from typing import NamedTuple


class Format(NamedTuple):
    """`module` has `parse`, and `compose` if the format is `written`.

    `parse` takes the text or, for XML, the tree, and gives `Declarations` or, where the format has
    `numbers`, a `Network`.
    """

    name: str
    module: str
    extensions: tuple[str, ...] = ()
    start: str = ""  # the pattern of its text after any comments, in either case
    xml_root: str = ""
    numbers: bool = False
    written: Mapping[str, Mapping[str, object]] = {}  # for each extension, `compose`'s options

    def load(self) -> ModuleType:
        """Imported only now, so that each format pays for its own libraries."""
        return import_module(f"indep.io.{self.module}")


_HEAD = 2**16  # the characters that are looked at, so that a long text costs no more
_COMMENTS = r"(?>(?:\s+|(?:#|//|%).*|/\*[\s\S]*?\*/)*)"
_STRING = r'"(?>(?:[^"\\]|\\.)*)"'
# dagitty has a `graph` and a `digraph` too. These signs tell whose it is.
_OF_DOT = r"\bsubgraph\b|\b(?:node|edge)\s*+\[|/\*|\b(?:dir|style|shape|arrow\w+|rank\w*)\s*+=|=<"
_OF_DAGITTY = r"<-|@-|-@|\[\s*+[a-z]++\s*+[],]|,\s*+[a-z]++\s*+\]"  # marks, and bare flags


def _holding(signs: str) -> str:
    """The pattern of text up to one of these signs, outside quotes."""
    return rf'(?>(?:{_STRING}|(?!{signs})[^"])*)(?:{signs})'


ARROWS = Format(
    "Arrow text and dagitty",
    "graphs.dagitty",
    (".dagitty", ".dag"),
    r"(?:dag|pdag|mag|pag|cyclic|linear-cyclic)\s*+\{",
    written={".dagitty": {}, ".dag": {}, ".txt": {"strict": False}},
)
DOT = Format(
    "DOT",
    "graphs.dot",
    (".dot", ".gv"),
    r"(?:strict\s++(?:di)?graph|digraph)\b(?>(?:(?!--)[^{<>;])*)\{"
    rf"|graph\b[^{{\n]*+\s*+\{{{_holding(_OF_DOT)}",
    written={".dot": {}, ".gv": {}},
)
SPREADSHEET = Format(
    "Edge list or adjacency matrix",
    "graphs.spreadsheet",
    (".csv", ".tsv"),
    written={".csv": {}, ".tsv": {"delimiter": "\t"}},
)
R_SCRIPT = Format(
    "R script",
    "graphs.r_script",
    (".r",),
    r"""(?>(?:#.*|"[^"]*"|'[^']*'|(?!(?<![\w.])(?:(?:as\.)?dagitty|dagify|grViz|mermaid"""
    r"""|model2network|sem|cfa|growth|lavaan)\s*\()[^"'])*)[a-z]"""
    r"""|(?:library\(.*\s*)*[\w.]++\s*+(?:<-|=)\s*+["'](?=[^"']*\n)[^"']*[~{]""",
)
MARKDOWN = Format(
    "Markdown",
    "graphs.markdown",
    (".md", ".rmd", ".qmd"),
    r"(?:.*+\n)*?[ \t]*+(?:```|~~~)[ \t{]*+(?:mermaid|dot|graphviz|dagitty|r)\b",
)
FORMATS = (
    MARKDOWN,
    Format(
        "BIF",
        "models.bif",
        (".bif",),
        r'(?:network|variable)\s++(?:"[^"\n]*+"|(?>(?:(?!--)[^{<>;\n])*))\s*+\{'
        r"\s*+(?:[}/]|property\b|type\s)",
        numbers=True,
        written={".bif": {}},
    ),
    Format("XMLBIF", "models.xmlbif", xml_root="bif", numbers=True),
    Format("GeNIe XDSL", "models.xdsl", xml_root="smile", numbers=True),
    Format(
        "Hugin NET",
        "models.hugin",
        (".net",),
        r"(?:net|class\s++\w++|(?:discrete\s++|continuous\s++)?node\s++\w++)\s*+\{",
        numbers=True,
    ),
    Format(
        "UAI",
        "models.uai",
        (".uai",),
        rf"(?:BAYES|MARKOV)\s{_COMMENTS}\d++\s++[\d#]",
        numbers=True,
        written={".uai": {}},
    ),
    Format(
        "GML",
        "graphs.gml",
        (".gml",),
        r'(?>(?:(?:Creator|Version|comment)\s++(?:"[^"]*+"|\S++)\s*+)*)graph\s*+\[(?!\s*+\w++\s*+=)',
    ),
    Format("GraphML", "graphs.graphml", xml_root="graphml", written={".graphml": {}}),
    DOT,
    ARROWS,
    Format(
        "Mermaid",
        "graphs.mermaid",
        (".mmd", ".mermaid"),
        rf"(?:---\n(?:.*\n){{1,100}}?\s*---{_COMMENTS})?(?:graph|flowchart(?:-elk)?)"
        r"(?:[ \t]++(?:TD|TB|BT|LR|RL)\b(?![ \t]*\{)|[ \t]*\n(?=[\s\S]*?(?:-->|---)))",
        written={".mmd": {}, ".mermaid": {}},
    ),
    Format("Netica", "graphs.netica", (".dne", ".dnet"), r"bnet\s++\w++\s*+\{"),
    Format("Tetrad text", "graphs.tetrad", start=r"(?:.*+\n){0,200}?[ \t]*+Graph (?:Nodes|Edges):"),
    Format("Python list", "graphs.literals", start=r"""\(|\[\s*+[][("']|\[\s*+\d++\s*+,"""),
    Format("bnlearn model string", "graphs.modelstring", start=r"""\[|["']\[.*\]["']\s*+\Z"""),
    Format(
        "lavaan",
        "graphs.lavaan",
        (".lav",),
        r"(?>(?:(?:[#!]|(?:level|group) *:).*|\s+)*)(?>(?:efa\(.*?\)|[\w.+* \t])+)(?:[=<] *)?~",
    ),
    R_SCRIPT,
    Format(
        "dagitty before 2016",
        "graphs.old_dagitty",
        start=r"[^\n@\[{]*?[ \t]@-?[\d.]++,-?[\d.]++\s"
        r"|(?>(?:[^\s;,]++ (?-i:[1EOAU]{1,2}) *+\n){2,}) *+\n\s*+\S",
    ),
    SPREADSHEET,
)
WRITTEN = {suffix: format for format in FORMATS for suffix in format.written}


def extension(name: str) -> str:
    """In lower case, and without `.gz`."""
    return os.path.splitext(name.lower().removesuffix(".gz"))[1]


def is_xml(start: bytes) -> bool:
    """XML says how it is encoded, so it is told from other text before it is decoded."""
    return bool(re.match(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*+<\0?[?!A-Za-z]", start))


def is_blank(text: str) -> bool:
    return bool(re.fullmatch(_COMMENTS, text))


def named(suffix: str) -> Format | None:
    """The format that has this extension."""
    return next((format for format in FORMATS if suffix in format.extensions), None)


def format_of(text: str, name: str = "") -> Format:
    """The format of a file's text or, with no `name`, of a string."""
    expected = named(extension(name))
    if expected and expected in (SPREADSHEET, MARKDOWN, R_SCRIPT):  # they may start with anything
        return expected
    start = re.match(_COMMENTS, text).end()  # type: ignore[union-attr]
    head = text[start : start + _HEAD]
    for format in sorted(FORMATS, key=lambda each: each is not expected):
        if format.start and re.match(format.start, head, re.IGNORECASE):
            shared = format is DOT and expected is not DOT
            if shared and (expected is ARROWS or _is_dagitty(text[: start + _HEAD], name)):
                return ARROWS
            return format
    return expected or (SPREADSHEET if _is_table(text, start, name) else ARROWS)


def _is_dagitty(text: str, name: str) -> bool:
    """Whether a `digraph` is dagitty's. A string that both read alike is spared Graphviz."""
    if re.match(_holding(_OF_DOT), text):
        return False
    return bool(re.match(_holding(_OF_DAGITTY), text)) or not (name or re.search("[=:,<]", text))


def _is_table(text: str, start: int, name: str) -> bool:
    """By the header of an edge list, or by two rows of several cells and no sign of arrow text."""
    if re.compile(r'(?i)"?(?:from|source)"?[,;\t|]"?(?:to|target)\b').match(text, start):
        return True
    if re.search(r"->|<-|--|o-o|[→←↔{\[]", text) or (not name and "; " in text):
        return False
    rows = re.compile(r'(?m)^(?:"[^"\n]*+"|[^\s,;"]*+)[,;\t ]++[^\s,;]').finditer(text, start)
    return len(list(islice(rows, 2))) == 2
