"""Joint distributions as dicts from rows to probabilities, and slow answers from them."""

from collections import defaultdict
from itertools import product
from math import log2, prod

from hypothesis import strategies as st

from indep import BayesNet, Factor, MarkovNet
from tests.strategies import graphs


def joint(model):
    """The product of the tables at each assignment of `model.states`, normalized."""
    factors = getattr(model, "factors", [model])
    factors = list(factors.values() if isinstance(factors, dict) else factors)
    weights = {}
    for row in product(*model.states.values()):
        state = dict(zip(model.states, row, strict=True))
        weights[row] = prod(
            float(f.values[tuple(own.index(state[v]) for v, own in f.states.items())])
            for f in factors
        )
    total = sum(weights.values())
    return {row: weight / total for row, weight in weights.items() if weight}


def margin(model, table, variables, given=None):
    """P(variables, given), with only the possible rows."""
    place = {variable: k for k, variable in enumerate(model.states)}
    sums = defaultdict(float)
    for row, p in table.items():
        if all(row[place[v]] == state for v, state in (given or {}).items()):
            sums[tuple(row[place[v]] for v in variables)] += p
    return dict(sums)


def information(model, table, x, y, given):
    """I(X; Y | Z) in bits, from four entropies."""

    def entropy(*parts):
        sums = margin(model, table, [variable for part in parts for variable in part])
        return -sum(p * log2(p) for p in sums.values())

    return entropy(x, given) + entropy(y, given) - entropy(x, y, given) - entropy(given)


def independent(model, table, x, y, given):
    return information(model, table, x, y, given) < 1e-12


@st.composite
def networks(draw, size=(2, 6), kinds=("dag", "undirected"), zeros=True):
    """Small whole-number weights, so that zeros and unforeseen independences are common."""
    graph = draw(graphs(kinds, size=size))
    random = draw(st.randoms(use_true_random=True))
    states = {v: [f"{v}{k}" for k in range(random.choice([1, 2, 2, 2, 3]))] for v in graph.nodes}
    weights = random.choice([[0, 1, 2, 3], [0, 1], [1, 2, 5]]) if zeros else [1, 2, 3, 5, 8]

    def table(scope):
        size = prod(len(states[v]) for v in scope)
        # The first cell is never zero, which keeps some assignment possible.
        return [max(weights), *random.choices(weights, k=size - 1)]

    if graph.kind == "undirected":
        scopes = [[v] for v in graph.nodes] + [random.sample(e[::2], 2) for e in graph.edges]
        return MarkovNet(Factor({v: states[v] for v in s}, table(s)) for s in scopes)
    factors = []
    for node in graph.nodes:
        parents = graph.ordered(graph.parents(node))
        random.shuffle(parents)
        rows = [table([node]) for _ in product(*(states[p] for p in parents))]
        rows = [random.sample(row, len(row)) for row in rows]
        values = [weight / sum(row) for row in rows for weight in row]
        factors.append(Factor({v: states[v] for v in [*parents, node]}, values))
    return BayesNet.from_factors(factors)


@st.composite
def sparse_tables(draw, size=(3, 5)):
    """Joint tables of a few rows, in which variables are often functions of each other."""
    random = draw(st.randoms(use_true_random=True))
    names = list("abcde"[: draw(st.integers(*size))])
    rows = [[random.randrange(2) for _ in names] for _ in range(random.randint(2, 8))]
    return Factor.from_rows(names, rows)


@st.composite
def queries(draw, models=networks()):  # noqa: B008
    """A model, one or two variables, and evidence that may be impossible."""
    model = draw(models)
    random = draw(st.randoms(use_true_random=True))
    nodes = random.sample(list(model.states), len(model.states))
    cut = random.choice([1, 1, 2])
    given = {v: random.choice(model.states[v]) for v in nodes[cut:] if random.random() < 0.4}
    return model, nodes[:cut], given
