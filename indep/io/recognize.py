"""The format of a text: by how it starts or, where that does not tell, by the file's extension."""

import os
import re
from itertools import islice

EXTENSIONS = {
    **dict.fromkeys((".dagitty", ".dag"), "arrows"),
    **dict.fromkeys((".dot", ".gv"), "dot"),
    **dict.fromkeys((".csv", ".tsv"), "spreadsheet"),
    ".bif": "bif",
    ".net": "hugin",
    ".uai": "uai",
    ".gml": "gml",
}
XML_ROOTS = {"bif": "xmlbif", "smile": "xdsl", "graphml": "graphml"}

_COMMENTS = r"(?:\s++|(?:#|//|%).*+|/\*[\s\S]*?\*/)*+"
_ONLY_DOT = r"\bsubgraph\b|\b(?:node|edge)\s*+\[|/\*|\b(?:dir|style)\s*+="
_STARTS = {
    "bif": r'(?:network|variable)\s++(?:"[^"\n]*+"|(?:(?!--)[^{<>;\n])*+)\s*+\{'
    r"\s*+(?:[}/]|property\b|type\s)",
    "hugin": r"(?:net|class\s++\w++|(?:discrete\s++|continuous\s++)?node\s++\w++)\s*+\{",
    "uai": rf"(?:BAYES|MARKOV)\s{_COMMENTS}\d++\s++[\d#]",
    "gml": r'(?:(?:Creator|Version|comment)\s++(?:"[^"]*+"|\S++)\s*+)*+'
    r"graph\s*+\[(?!\s*+\w++\s*+=)",
    "dot": r"(?:strict\s++(?:di)?graph|digraph)\b(?:(?!--)[^{<>;])*+\{"
    # A plain `graph {` is dagitty's undirected graph, too.
    rf'|graph\b[^{{\n]*+\s*+\{{(?:"(?:[^"\\]|\\.)*+"|(?!{_ONLY_DOT})[^"])*+(?:{_ONLY_DOT})',
    "arrows": r"(?:dag|pdag|mag|pag)\s*+\{",
    "tetrad": r"(?:.*+\n){0,200}?[ \t]*+Graph Nodes:",
    "modelstring": r"[\"']?\[",
    "old_dagitty": r"[^\n@\[{]*?[ \t]@-?[\d.]++,-?[\d.]++\s"
    r"|(?:[^\s;,]++ (?-i:[1EOAU]{1,2}) *+\n){2,}+ *+\n\s*+\S",
}


def extension(name: str) -> str:
    """In lower case, and without `.gz`."""
    return os.path.splitext(name.lower().removesuffix(".gz"))[1]


def is_xml(content: bytes) -> bool:
    """XML says how it is encoded, so it is told from other text before it is decoded."""
    return bool(re.match(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*+<\0?[?!A-Za-z]", content))


def is_blank(text: str) -> bool:
    return bool(re.fullmatch(_COMMENTS, text))


def format_of(text: str, name: str) -> str:
    """The name of the module that reads `text`."""
    named = EXTENSIONS.get(extension(name))
    if named == "spreadsheet":
        return named
    start = re.match(_COMMENTS, text).end()  # type: ignore[union-attr]
    for found in sorted(_STARTS, key=lambda each: each != named):  # patterns compile when tried
        if re.compile(_STARTS[found], re.IGNORECASE).match(text, start):
            # dagitty has a digraph of its own.
            return "arrows" if (found, named) == ("dot", "arrows") else found
    return named or ("spreadsheet" if _is_table(text, start) else "arrows")


def _is_table(text: str, start: int) -> bool:
    """By the header of an edge list, or by two rows of several cells and no sign of arrow text."""
    if re.compile(r'(?i)"?(?:from|source)"?[,;\t|]"?(?:to|target)\b').match(text, start):
        return True
    rows = re.compile(r'(?m)^(?:"[^"\n]*+"|[^\s,;"]*+)[,;\t ]++[^\s,;]').finditer(text, start)
    return len(list(islice(rows, 2))) == 2 and not re.search(r"->|<-|--|[→←↔{\[]", text)
