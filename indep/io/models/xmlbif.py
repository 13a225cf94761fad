"""XMLBIF. In version 0.3 the child changes fastest in a table; in 0.2 it changes slowest."""

from indep.io.markup import Element
from indep.io.models import properties
from indep.io.models.network import Network, Table, as_listed, child_slowest, refusal


def parse(root: Element) -> Network:
    network, body = Network(), root.one("network")
    for variable in body.all("variable"):
        node = _text(variable, "name")
        states = variable.texts("outcome") or variable.texts("value")
        said = properties.attributes(variable.texts("property"))
        network.declare(node, variable.line, states, said)
        kind = variable.get("TYPE") or variable.get("type") or "".join(variable.texts("type"))
        if kind.lower() in ("decision", "utility", "continuous"):
            network.special[node] = kind.lower()
    for tag, order in ("definition", as_listed), ("probability", child_slowest):
        for table in body.all(tag):
            if table.all("entry") or table.all("default"):
                numbers = refusal("it is given by <ENTRY> or <DEFAULT>")
            else:
                numbers = order(" ".join(table.texts("table")))
            scope = [*table.texts("given"), _text(table, "for")]
            network.tables.append(Table(scope, table.line, numbers))
    return network


def _text(element: Element, tag: str) -> str:
    return (element.one(tag).text or "").strip()
