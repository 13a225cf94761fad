"""The graph classes of other libraries, and what each of them declares."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

from indep.core.declarations import Declarations
from indep.errors import IndepError
from indep.io import dialects
from indep.io.conventions import (
    NODE_FLAGS,
    edge_mark,
    is_latent,
    mark_of,
    upward,
)
from indep.io.diagram import Data, Diagram

_PGMPY_ROLES = {
    "latents": "latent",
    "exposures": "exposure",
    "outcomes": "outcome",
    "adjustment": "adjusted",
}


def _networkx(graph: Any) -> Declarations:
    if not graph.graph and not any(data for _, data in graph.nodes(data=True)):
        mark = "->" if graph.is_directed() else "--"
        edges = [(u, mark, v) for u, v, data in graph.edges(data=True) if not data]
        if len(edges) == graph.number_of_edges():  # most graphs have no attributes to interpret
            return Declarations(dict.fromkeys(graph), list(edges))
    return dialects.with_texts(_diagram(graph))


def _diagram(graph: Any) -> Diagram:
    said = {**_mapping(graph.graph.get("graph")), **graph.graph}  # the first is from DOT
    diagram = Diagram(graph.is_directed(), attributes=_data(said))
    diagram.nodes = {node: _data(data) if data else {} for node, data in graph.nodes(data=True)}
    diagram.edges = [(u, v, data and _data(data)) for u, v, data in graph.edges(data=True)]
    if "node" in said or "edge" in said:
        _refuse_defaults(diagram, *(_data(_mapping(said.get(key))) for key in ("node", "edge")))
    return diagram


def _refuse_defaults(diagram: Diagram, nodes: Data, edges: Data) -> None:
    has_role = is_latent(nodes) or not nodes.keys().isdisjoint((*NODE_FLAGS, "plate"))
    is_unseen = nodes.get("shape") == "point" or "invis" in str(nodes.get("style"))
    marks = {edge_mark({**edges, **way}, diagram.directed) for way in ({}, {"dir": "both"})}
    usual = {"->" if diagram.directed else "--", "<->"}
    if has_role or is_unseen or marks != usual or "decorative" in edges:
        raise IndepError(
            "networkx does not keep to which nodes and edges DOT's defaults apply, and these "
            "change the graph; read the file with indep.read, or give the pydot or pygraphviz graph"
        )


def _mapping(value: object) -> Mapping[Any, Any]:
    return value if isinstance(value, Mapping) else {}


def _data(attributes: Mapping[Any, Any]) -> Data:
    """A copy, without the quotes that pydot leaves on a value."""
    data = {key: value for key, value in attributes.items() if isinstance(key, str)}
    for key, value in data.items():
        if isinstance(value, str) and len(value) > 1 and value[0] == value[-1] == '"':
            data[key] = value[1:-1].replace('\\"', '"')
    if "pos" in data and not isinstance(data["pos"], str):
        data["pos"] = upward(data["pos"])
    return data


def _igraph(graph: Any) -> Declarations:
    diagram = Diagram(graph.is_directed(), attributes={k: graph[k] for k in graph.attributes()})
    diagram.nodes = {vertex.index: _data(vertex.attributes()) for vertex in graph.vs}
    diagram.edges = [(edge.source, edge.target, _data(edge.attributes())) for edge in graph.es]
    names = {k: data.pop("name", data.pop("_nx_name", None)) for k, data in diagram.nodes.items()}
    diagram.rename({k: k if name is None else name for k, name in names.items()})
    return dialects.with_texts(diagram)


def _dot(text: str) -> Declarations:
    from indep.io.graphs import dot

    return dot.parse(text)


def _pygraphviz(graph: Any) -> Declarations:
    from indep.io import graphviz

    return _dot(graphviz.source_of(graph))


def _pgmpy(graph: Any, mark: Callable[[Any, Any, Data], str] | None = None) -> Declarations:
    """pgmpy's graphs are networkx graphs, with roles, in which an edge may mean something else."""
    diagram = _diagram(graph)
    for data in diagram.nodes.values():
        data |= {ours: True for role, ours in _PGMPY_ROLES.items() if role in data.get("roles", ())}
    if mark:
        diagram.edges = [(u, v, {"mark": mark(u, v, data)}) for u, v, data in diagram.edges]
    found = dialects.with_texts(diagram)
    found.latent += getattr(graph, "latents", ())
    return found


def _pgmpy_pdag(graph: Any) -> Declarations:
    return _pgmpy(graph, lambda u, v, _: "--" if graph.has_edge(v, u) else "->")


def _pgmpy_ancestral(graph: Any) -> Declarations:
    found = _pgmpy(graph, lambda u, v, data: mark_of(data["marks"][u], data["marks"][v]))
    found.kind = "pag" if any("o" in mark for _, mark, _ in found.edges) else "mag"
    return found


def _pgmpy_sem(model: Any) -> Declarations:
    edges = [(u, "->", v) for u, v in model.graph.edges()]
    edges += [(u, "<->", v) for u, v in model.err_graph.edges()]
    return Declarations(dict.fromkeys(model.graph), edges, list(model.latents))


def _pyagrum(graph: Any) -> Declarations:
    """A model's nodes are its variables' names. A bare graph's are numbers, unless it has names."""
    names: dict[int, Hashable] = {}
    for k in sorted(graph.nodes()):
        if hasattr(graph, "variable"):
            names[k] = graph.variable(k).name()
        else:
            names[k] = (
                k if hasattr(graph, "hasName") and not graph.hasName(k) else graph.nameFromId(k)
            )
    found = Declarations(dict.fromkeys(names.values()))
    if hasattr(graph, "arcs"):
        found.edges += [(names[u], "->", names[v]) for u, v in sorted(graph.arcs())]
    for u, v in sorted(graph.edges()) if hasattr(graph, "edges") else ():
        is_pag = hasattr(graph, "markAt")
        ends = ("o->"[graph.markAt(v, u)], "o->"[graph.markAt(u, v)]) if is_pag else "--"
        found.edges.append((names[u], mark_of(*ends), names[v]))
    found.kind = "pag" if hasattr(graph, "markAt") else ""
    return found


def _pyagrum_causal(model: Any) -> Declarations:
    found = _pyagrum(model.causalDAG())
    found.latent += model.latentVariablesNames()
    return found


def _causal_learn(graph: Any) -> Declarations:
    found = Declarations(kind="pag" if graph.is_pag() else "")
    for node in graph.get_nodes():
        found.nodes[node.get_name()] = None
        if node.get_node_type().name == "LATENT":
            found.latent.append(node.get_name())
    if len(found.nodes) < graph.get_num_nodes():
        raise IndepError("two nodes of this causal-learn graph have one name")
    known = {"TAIL": "-", "ARROW": ">", "CIRCLE": "o"}
    for edge in graph.get_graph_edges():
        ends = (known.get(end.name, "*") for end in (edge.get_endpoint1(), edge.get_endpoint2()))
        found.edges.append(
            (edge.get_node1().get_name(), mark_of(*ends), edge.get_node2().get_name())
        )
    return found


_OF_CLIQUES = "its nodes are cliques; give the network that it was made from"
# The first class that fits decides. A text says why the class is refused.
CLASSES: dict[str, Callable[[Any], Declarations] | str] = {
    "pgmpy.models.FactorGraph": "some of its nodes are factors; give its to_markov_model()",
    "pgmpy.models.ClusterGraph": _OF_CLIQUES,
    "pgmpy.models.SEMGraph": _pgmpy_sem,
    "pgmpy.base.PDAG": _pgmpy_pdag,
    "pgmpy.base.AncestralBase": _pgmpy_ancestral,
    "pgmpy.base.ADMG": _pgmpy,
    "pgmpy.base.DAG": _pgmpy,
    "pgmpy.base.UndirectedGraph": _pgmpy,
    "networkx.Graph": _networkx,
    "igraph.Graph": _igraph,
    "pydot.Subgraph": "it is a part of one; give the whole graph",
    "pydot.Cluster": "it is a part of one; give the whole graph",
    "pydot.Graph": lambda graph: _dot(graph.to_string()),
    "pygraphviz.AGraph": _pygraphviz,
    "graphviz.Graph": lambda graph: _dot(graph.source),
    "graphviz.Digraph": lambda graph: _dot(graph.source),
    "graphviz.Source": lambda graph: _dot(graph.source),
    "pyagrum.CliqueGraph": _OF_CLIQUES,
    "pyagrum.MarkovBlanket": "it lacks the edges that run outside it; give the network",
    "pyagrum.influence_diagram.InfluenceDiagram": "decisions and utilities are no variables",
    "pyagrum.causal_model.CausalModel": _pyagrum_causal,
    "pyagrum.markov_random_field.MarkovRandomField": _pyagrum,
    "pyagrum.clg.CLG": _pyagrum,
    "pyagrum.BayesNet": _pyagrum,
    "pyagrum.BayesNetFragment": _pyagrum,
    "pyagrum.EssentialGraph": _pyagrum,
    "pyagrum.DiGraph": _pyagrum,
    "pyagrum.UndiGraph": _pyagrum,
    "causallearn.graph.GeneralGraph.GeneralGraph": _causal_learn,
    "causallearn.graph.GraphClass.CausalGraph": lambda result: _causal_learn(result.G),
}
