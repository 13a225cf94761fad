"""Small graphs and questions: all of them, or drawn by hypothesis."""

from itertools import combinations, permutations, product

from hypothesis import strategies as st

from indep import Graph

NAMES = "abcdefghij"
AWKWARD = [
    "a:b", "<b>", "\\N", "back\\", "node", "%1", 'say "hi"', "it's", "a b", "a,b", "a|b", "a->b",
    "not", "given", "dag", "höhe", "苔", "x_{ij}", "#1", "a;b", "{a}", "[a]", "&amp;", "</script>",
    "line\nbreak", "\x1b[31m", "-1", "take-home", "_|_", "$x$", "=1+1", "",
]  # fmt: skip


def every_dag(size):
    nodes = NAMES[:size]
    pairs = list(combinations(range(size), 2))
    edge_sets = {
        frozenset((order[i], order[j]) for (i, j), keep in zip(pairs, kept, strict=True) if keep)
        for order in permutations(nodes)
        for kept in product((False, True), repeat=len(pairs))
    }
    return [Graph(edges, nodes=list(nodes)) for edges in sorted(map(sorted, edge_sets))]


def every_undirected(size):
    pairs = list(combinations(NAMES[:size], 2))
    return [
        Graph(
            [(u, "--", v) for (u, v), keep in zip(pairs, kept, strict=True) if keep],
            nodes=list(NAMES[:size]),
        )
        for kept in product((False, True), repeat=len(pairs))
    ]


@st.composite
def graphs(draw, kinds=("dag", "undirected", "admg"), *, size=(2, 7), latent=False, names=NAMES):
    """With `latent`, some nodes are, but never the first two."""
    nodes = list(names[: draw(st.integers(*size))])
    kind = draw(st.sampled_from(kinds))
    random = draw(st.randoms(use_true_random=True))
    order, density = random.sample(nodes, len(nodes)), random.uniform(0.15, 0.65)
    chances = {
        "dag": {"->": density},
        "undirected": {"--": density},
        "admg": {"->": density * 0.7, "<->": density * 0.4},
    }[kind]
    edges = [
        (u, mark, v)
        for u, v in combinations(order, 2)
        for mark, chance in chances.items()
        if random.random() < chance
    ]
    random.shuffle(edges)
    hidden = [node for node in nodes[2:] if latent and random.random() < 0.25]
    return Graph(edges, nodes=nodes, latent=hidden)


@st.composite
def cyclic_graphs(draw):
    nodes = list(NAMES[: draw(st.integers(2, 6))])
    random = draw(st.randoms(use_true_random=True))
    edges = [(u, "->", v) for u, v in permutations(nodes, 2) if random.random() < 1.3 / len(nodes)]
    edges += [(u, "<->", v) for u, v in combinations(nodes, 2) if random.random() < 0.06]
    return Graph(edges, nodes=nodes, kind=draw(st.sampled_from(["cyclic", "linear-cyclic"])))


@st.composite
def with_roles(
    draw,
    graphs=graphs(size=(3, 6)),  # noqa: B008
    roles=("latent", "fixed", "selected", "deterministic", "deterministic"),
):
    """Each role goes to a few nodes. Those of an undirected graph can't be deterministic."""
    graph = draw(graphs)
    random = draw(st.randoms(use_true_random=True))
    chosen = {}
    for role in roles:
        if role != "deterministic" or graph.kind != "undirected":
            chosen.setdefault(role, []).extend(n for n in graph.nodes if random.random() < 0.14)
    return Graph(graph, **chosen)


@st.composite
def questions(draw, graphs=graphs()):  # noqa: B008
    """A graph with disjoint lists x, y and given, the first two not empty."""
    graph = draw(graphs)
    random = draw(st.randoms(use_true_random=True))
    first, second, *rest = random.sample(graph.nodes, len(graph.nodes))
    x, y, given = [first], [second], []
    for node in rest:
        random.choices([x, y, given, []], [1, 1, 4, 7])[0].append(node)
    return graph, x, y, given
