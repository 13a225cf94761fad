"""Maximal cliques, and the factor graph of a factorization."""

from collections.abc import Sequence

from indep.core import words
from indep.core.graph import Edge, Graph, GraphLike, Node
from indep.core.phrases import Phrase, join, name, names
from indep.figures import focus
from indep.figures.diagram import Diagram, attributes
from indep.figures.geometry import Point, unit
from indep.figures.layout import positions, springs
from indep.figures.scene import Label, Region, Scene, View
from indep.figures.themes import HUES
from indep.figures.views.graphs import build_view
from indep.structure.cliques import Cliques
from indep.structure.factorization import Factorization, factorization

MOST_CLIQUES = 12
MOST_TERMS = 12
_KEPT = ("label", "plate", "fixed", "deterministic", "selected")


def _unbroken(term: Phrase) -> Phrase:
    return Phrase(*(p.replace(" ", "\xa0") if isinstance(p, str) else p for p in term.parts))


def _potential(k: int) -> str:
    return f"psi_{k + 1}"


@build_view.register
def _cliques(found: Cliques) -> View:
    graph, moral = found.graph, found.moral
    focus.refuse_if_huge(len(moral.nodes), moral._wiring.edge_count)
    largest = set(sorted(found.cliques, key=len, reverse=True)[:MOST_CLIQUES])
    shown = [clique for clique in found.cliques if clique in largest]
    title = words.count(len(found), "maximal clique")
    title += "" if moral is graph else " of the moral graph"
    caption = join(", ", (_unbroken(Phrase("{", names(clique, 6), "}")) for clique in shown))
    if rest := len(found) - len(shown):
        caption += f" {words.more(rest)}, none of them larger"
    scene = Scene(moral, title, caption)
    scene.regions = [Region(clique, f"clique {k % len(HUES)}") for k, clique in enumerate(shown)]
    added = (e for e in moral.edges if e[2] not in graph.neighbors([e[0]]))
    scene.edge_looks = dict.fromkeys(added, ("added",))
    return View([scene], shared=graph)


def _places(graph: Graph) -> dict[Node, Point]:
    """Where the graph's own figure has its nodes, so that each factor can sit amid its scope."""
    given = positions.given_positions(Diagram(graph))
    if given and given.keys() >= set(graph.nodes):
        return positions.normalized({node: given[node] for node in graph.nodes})
    return springs.unpinned(graph.nodes, graph.edges)


def _amid(scope: Sequence[Point], offset: float) -> Point:
    """The place of a factor. Several on one scope stand side by side, each at its `offset`."""
    centre = sum(scope) / max(len(scope), 1)
    if len(scope) < 2:
        return centre + (-0.35 - 0.35j) * 1j**offset
    return centre + 0.4j * offset * unit(scope[1] - scope[0])


def factor_view(graph: Graph, scopes: Sequence[Sequence[Node]], directed: bool) -> View:
    """A square for each scope. If `directed`, a scope is a node followed by its parents."""
    focus.refuse_if_huge(len(graph.nodes) + len(scopes), sum(map(len, scopes)))
    texts = {
        node: {k: v for k, v in attributes(graph, node).items() if k in _KEPT}
        for node in graph.nodes
    }
    places = {} if directed or graph.plates else _places(graph)
    for node, at in places.items():
        texts[node]["pos"] = f"{at.real},{at.imag}"
    edges: list[Edge] = []
    terms = []
    same_scope: dict[frozenset[Node], list[int]] = {}
    for k, scope in enumerate(scopes):
        same_scope.setdefault(frozenset(scope), []).append(k)
    for k, scope in enumerate(scopes):
        symbol = f"f_{k + 1}" if directed else _potential(k)
        square = symbol if symbol not in graph else ("factor", k)
        texts[square] = {"factor": "", "label": symbol}
        owners = scope[:1] if directed else scope  # a conditional is repeated with its node
        if around := dict.fromkeys(p for node in owners for p in graph.plates.get(node, ())):
            texts[square]["plate"] = ", ".join(around)
        if directed:
            node, *parents = scope
            edges += [(parent, "->", square) for parent in parents] + [(square, "->", node)]
            inside = join(" | ", filter(None, [name(node), names(parents, 8)]))
            terms.append(Phrase(name(Label(symbol)), " = ", name(Label("P")), "(", inside, ")"))
        else:
            if places:
                twins = same_scope[frozenset(scope)]
                at = _amid([places[n] for n in scope], twins.index(k) - (len(twins) - 1) / 2)
                texts[square]["pos"] = f"{at.real},{at.imag}"
            edges += [(node, "--", square) for node in scope]
            terms.append(Phrase(name(Label(symbol)), "(", names(scope, 8), ")"))
    bipartite = Graph(edges, nodes=list(texts), latent=graph.latent, attributes=texts)
    unbroken = list(map(_unbroken, terms[:MOST_TERMS]))
    caption = join(", " if directed else " ", unbroken)
    if rest := len(terms) - len(unbroken):
        caption += f" {words.more(rest, 'factor')}"
    if not directed:
        caption = Phrase(name(Label("P")), " = (1/", name(Label("Z")), ") ", caption)
    plain = [(u, "--", v) for u, _, v in bipartite.edges]
    return View([Scene(bipartite, "Factor graph", caption, plain)], spread=0.7)


@build_view.register
def _factorization(product: Factorization) -> View:
    return factor_view(product.graph, product.factors, product.graph.kind != "undirected")


def factor_graph(g: GraphLike) -> View:
    """The factor graph to `draw`: of a Markov network's own factors, or else of the graph's."""
    if isinstance(factors := getattr(g, "factors", None), tuple) and hasattr(g, "states"):
        return factor_view(g.graph, [factor.variables for factor in factors], directed=False)
    return build_view(factorization(g))
