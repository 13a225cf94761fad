"""Tests on data, from the frame to the p-values: true claims, and audits of wrong graphs."""

import random

import numpy as np
from pgmpy.ci_tests import ChiSquare, Pearsonr

import indep
from benchmarks.harness import NETWORKS, job, network_path, race


def true_claims(graph, count):
    """Random pairs that up to five nodes separate, given a minimal separator."""
    rng, claims = random.Random(0), {}
    while len(claims) < count:
        x, y = rng.sample(graph.nodes, 2)
        given = indep.separator(graph, x, y)
        if given is not None and len(given) <= 5:
            claims[indep.Claim(x, y, given)] = None
    return list(claims)


def same_tables(report, theirs):
    """The degrees of freedom agree. The p-values need not, as the tests differ."""
    return all(
        verdict.status == "untestable" if np.isnan(p) else verdict.dof in (dof, None)
        for verdict, (dof, p) in zip(report.verdicts, theirs, strict=True)
    )


@job("data", target=2)
def categorical_claims():
    for name in NETWORKS:
        model = indep.read_model(network_path(name))
        claims = true_claims(model.graph, 100)
        used = list(dict.fromkeys(node for claim in claims for node in claim.variables))
        data = model.sample(20_000, seed=0)[used]

        def pgmpy(data=data, claims=claims):
            test, found = ChiSquare(data), []
            for (x,), (y,), given in (claim.parts for claim in claims):
                p = test.run_test(x, y, list(given))[1]
                found.append((test.dof_, p))
            return found

        def ours(data=data, claims=claims):
            return indep.check(data, claims)

        yield race(name, ours, {"pgmpy": pgmpy}, units=len(claims), same=same_tables)


def sparse_dag(seed, size=100):
    """Each node but the first has one or two parents."""
    rng, nodes = random.Random(seed), [f"x{k}" for k in range(size)]
    parents = (rng.sample(nodes[:k], min(k, rng.choice([1, 2]))) for k in range(size))
    edges = [(u, v) for v, chosen in zip(nodes, parents, strict=True) for u in chosen]
    return indep.Graph(edges, nodes=nodes)


def wrong_audits(label, peer, **model):
    """Two graphs of 100 nodes, on 2,000 rows from a third. The peer only tests the same claims."""
    data = indep.random_model(sparse_dag(0), seed=0, **model).sample(2000, seed=0)
    chain = indep.Graph(" -> ".join(data.columns))
    for name, graph in (("chain", chain), ("another DAG", sparse_dag(1))):
        claims = [claim.parts for claim in indep.independences(graph, "minimal")]

        def pgmpy(claims=claims):
            test = peer(data)
            return {(x, y): test.run_test(x, y, list(given))[1] for (x,), (y,), given in claims}

        def ours(graph=graph):
            return indep.audit(graph, data)

        case = f"{name}, {label}"
        yield race(case, ours, {"pgmpy": pgmpy}, units=len(claims), same=alike, memory=False)


def alike(report, theirs):
    """The tests differ, but on the same claims nine verdicts in ten agree at the level 0.001."""
    ours = {v.claim.variables[:2]: v.p_value for v in report.verdicts if v.p_value is not None}
    agreeing = [(p <= 0.001) == (theirs[pair] <= 0.001) for pair, p in ours.items()]
    return len(report.verdicts) == len(theirs) and np.mean(agreeing) > 0.9


@job("audit-categories", target=1)
def audits_of_categories():
    yield from wrong_audits("2 states", ChiSquare, states=2)
    yield from wrong_audits("5 states", ChiSquare, states=5)


@job("audit-numbers", target=1 / 3)
def audits_of_numbers():
    yield from wrong_audits("Gaussian", Pearsonr, kind="gaussian")
