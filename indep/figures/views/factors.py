"""Maximal cliques, and the factor graph of a factorization."""

from collections.abc import Sequence

from indep.core import words
from indep.core.graph import Edge, Graph, GraphLike, Node
from indep.figures import focus, lettering
from indep.figures.geometry import Point
from indep.figures.layout import positions, springs
from indep.figures.scene import Region, Scene, View, attributes, label, listed
from indep.figures.themes import HUES
from indep.figures.views.graphs import build_view
from indep.structure.cliques import Cliques
from indep.structure.factorization import Factorization, factorization

MOST_CLIQUES = 12
MOST_TERMS = 12


def _potential(k: int) -> str:
    return f"psi_{k + 1}"


@build_view.register
def _cliques(found: Cliques) -> View:
    graph, moral = found.graph, found.moral
    focus.refuse_if_huge(len(moral.nodes), moral._wiring.edge_count)
    largest = set(sorted(found.cliques, key=len, reverse=True)[:MOST_CLIQUES])
    shown = [clique for clique in found.cliques if clique in largest]
    title = words.count(len(found), "maximal clique") + " of the moral graph" * (moral is not graph)
    caption = ", ".join(f"{{{listed(graph, clique, 6)}}}".replace(" ", "\xa0") for clique in shown)
    if rest := len(found) - len(shown):
        caption += f" and {rest:,} more, none of them larger"
    scene = Scene(moral, title, caption)
    scene.regions = [Region(clique, f"clique {k % len(HUES)}") for k, clique in enumerate(shown)]
    added = (e for e in moral.edges if e[2] not in graph.neighbors([e[0]]))
    scene.edge_looks = dict.fromkeys(added, ("added",))
    return View([scene], stage=graph)


def _places(graph: Graph) -> dict[Node, Point]:
    """Where the graph's own figure has its nodes, so that each factor can sit amid its scope."""
    given = positions.given_positions(graph)
    if given and len(given) == len(graph.nodes):
        return positions.normalized(given)
    return springs.unpinned(graph, ())


def factor_story(graph: Graph, scopes: Sequence[Sequence[Node]], directed: bool) -> View:
    """A square for each scope. If `directed`, a scope is a node followed by its parents."""
    focus.refuse_if_huge(len(graph.nodes) + len(scopes), sum(map(len, scopes)))
    texts = {node: {"label": attributes(graph, node).get("label", "")} for node in graph.nodes}
    places = {} if directed else _places(graph)
    for node, at in places.items():
        texts[node]["pos"] = f"{at.real},{at.imag}"
    edges: list[Edge] = []
    terms = []
    for k, scope in enumerate(scopes):
        name = f"f_{k + 1}" if directed else _potential(k)
        square = name if name not in graph else ("factor", k)
        texts[square] = {"factor": "", "label": name}
        if directed:
            node, *parents = scope
            edges += [(parent, "->", square) for parent in parents] + [(square, "->", node)]
            inside = label(graph, node) + " | " * bool(parents) + listed(graph, parents, 8)
            terms.append(f"{lettering.named(name)} = {lettering.named('P')}({inside})")
        else:
            at = sum(places[node] for node in scope) / max(len(scope), 1)
            at -= (0.35 + 0.35j) * (len(scope) < 2)
            texts[square]["pos"] = f"{at.real},{at.imag}"
            edges += [(node, "--", square) for node in scope]
            terms.append(f"{lettering.named(name)}({listed(graph, scope, 8)})")
    bipartite = Graph(edges, nodes=list(texts), latent=graph.latent, attributes=texts)
    unbroken = [term.replace(" ", "\xa0") for term in terms[:MOST_TERMS]]
    caption = (", " if directed else " ").join(unbroken)
    if rest := len(terms) - len(unbroken):
        caption += f" and {words.count(rest, 'more factor')}"
    if not directed:
        caption = f"{lettering.named('P')} = (1/{lettering.named('Z')}) {caption}"
    plain = [(u, "--", v) for u, _, v in bipartite.edges]
    return View([Scene(bipartite, "Factor graph", caption, plain)], spread=0.7)


@build_view.register
def _factorization(product: Factorization) -> View:
    return factor_story(product.graph, product.factors, product.graph.kind != "undirected")


def factor_graph(g: GraphLike) -> View:
    """The factor graph to `draw`: of a Markov network's own factors, or else of the graph's."""
    if isinstance(factors := getattr(g, "factors", None), tuple) and hasattr(g, "states"):
        return factor_story(g.graph, [factor.variables for factor in factors], directed=False)
    return build_view(factorization(g))
