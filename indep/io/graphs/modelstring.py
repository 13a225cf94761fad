"""bnlearn's model strings: `[A][B|A][C|A:B]`, bare or as R prints them."""

import re

from indep.core.declarations import Declarations
from indep.core.progress import track
from indep.errors import ParseError
from indep.io.faults import Lines, shown
from indep.io.models.network import Network, Table, refusal

_PART = re.compile(
    r"""(?>(?:\s++|#.*+|\[1\] (?=")|["'])*)"""
    r"(?:\[(?P<node>[^][|:\n]++)(?:\|(?P<parents>[^][|]++))?\]|(?P<stray>.++)|\Z)"
)


def parse(text: str) -> Declarations:
    network, lines = Network(), Lines(text)
    for match in track(_PART.finditer(text), "nodes"):
        if match["stray"]:
            cause = f"expected [node] or [node|parent:parent], found {shown(match['stray'])}"
            raise ParseError.at(text, match.start("stray"), cause)
        if match["node"] and re.search("->|<-|--|, ", match["node"]):
            cause = f"{shown(match['node'])} looks like a list; write edges without brackets"
            raise ParseError.at(text, match.start("node"), cause)
        if match["node"]:
            parents = match["parents"].split(":") if match["parents"] else []
            scope = [name.strip() for name in (*parents, match["node"])]
            network.declare(scope[-1], line := lines.at(match.start("node")), ())
            network.tables.append(Table(scope, line, refusal("there are no numbers")))
    return network.declarations()
