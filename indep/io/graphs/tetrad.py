"""Tetrad's text, which causal-learn writes too: `Graph Nodes:`, then `Graph Edges:`."""

import re

from indep.core.declarations import Declarations
from indep.core.progress import track
from indep.errors import UnknownNameError
from indep.io.conventions import ends_of, mark_of
from indep.io.faults import fault, shown

_HEADING = re.compile(r"(?i)graph (nodes|edges):|graph .*:|(?:ambiguous|underline|dotted) .*")
_MARK = re.compile(r"\s([-<o]-[->o])\s")
_REMARKS = re.compile(r"\s(?:\[|(?:dd|nl|pd|pl)\b)")  # bootstrap counts, and properties


def parse(text: str) -> Declarations:
    """Without `Graph Nodes:`, the nodes are those that the edges name."""
    found, section, sections = Declarations(), "", []
    for line, content in enumerate(map(str.strip, track(text.split("\n"), "lines")), 1):
        if heading := _HEADING.match(content):
            section, content = (heading[1] or "").lower(), content[heading.end() :].strip()
            if section and section in sections:
                raise fault(line, "a second graph starts here; keep one graph to a file")
            sections.append(section)
        if not content or content.startswith(("#", "//")):
            continue
        if section == "nodes":
            _declare(found, content)
        elif section == "edges":
            found.edges.append(_edge(found, content, line))
    if "edges" not in sections:
        raise fault(line, "expected Graph Edges:, found the end of the file")
    return found


def _declare(found: Declarations, content: str) -> None:
    """Older versions separate with commas or spaces. A latent name is in parentheses."""
    separator = ";" if ";" in content else "," if "," in content else None
    for name in filter(None, map(str.strip, content.split(separator))):
        if name.startswith("(") and name.endswith(")"):
            found.latent.append(name := name[1:-1])
        found.nodes[name] = None


def _edge(found: Declarations, content: str, line: int) -> tuple[str, str, str]:
    parts = _MARK.split(re.sub(r"^\d+\.\s+", "", content), maxsplit=1)
    if len(parts) != 3:
        raise fault(line, f"expected an edge such as 1. X --> Y, found {shown(content)}")
    u, mark, v = map(str.strip, parts)
    if v not in found.nodes:
        v = _REMARKS.split(v, maxsplit=1)[0].strip()
    for node in u, v:
        if node not in found.nodes and (found.nodes or _MARK.search(node)):
            raise fault(line, UnknownNameError.among(node, found.nodes))
    return u, mark_of(*ends_of(mark)), v
