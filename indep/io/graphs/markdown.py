"""The one graph in the code blocks of a Markdown, R Markdown or Quarto page."""

import re

from indep.core.declarations import Declarations
from indep.errors import IndepError
from indep.io import formats
from indep.io.faults import Lines, fault

_BLOCK = re.compile(
    r"(?m)^[ \t]*(?P<fence>`{3,}+|~{3,}+)[ \t{]*(?P<language>\w*).*\n"
    r"(?P<code>[\s\S]*?)(?:^[ \t]*(?P=fence)|\Z)"
)
_FLOWCHART = re.compile(r"(?m)^[ \t]*(?:graph|flowchart)\b")  # Mermaid has other charts too
_LANGUAGES = {
    "mermaid": ".mmd",
    "dot": ".dot",
    "graphviz": ".dot",
    "dagitty": ".dagitty",
    "r": ".r",
}


def parse(text: str) -> Declarations:
    """Each block stays on its lines, for the errors. Blocks of R make one script."""
    lines = Lines(text)
    graphs: list[tuple[int, str, str]] = []
    script: list[str] = []
    for block in _BLOCK.finditer(text):
        line, suffix = lines.at(block.start("code")), _LANGUAGES.get(block["language"].lower())
        if suffix == ".r":
            script += [""] * (line - 1 - len(script)) + block["code"].split("\n")
        elif suffix and (suffix != ".mmd" or _FLOWCHART.search(block["code"])):
            graphs.append((line, suffix, block["code"]))
    if re.match(formats.R_SCRIPT.start, code := "\n".join(script)):
        graphs.append((1, ".r", code))
    if not graphs:
        raise IndepError("no block of Mermaid, DOT, dagitty or R on this page holds a graph")
    if len(graphs) > 1:
        second = max(line for line, _, _ in graphs[:2])
        raise fault(second, "this page holds several graphs; copy one to a file of its own")
    line, suffix, code = graphs[0]
    return formats.named(suffix).load().parse("\n" * (line - 1) + code)  # type: ignore[no-any-return, union-attr]
