"""Tests on data: true claims on categorical rows, from the frame to the p-values."""

import random

import numpy as np
from pgmpy.ci_tests import ChiSquare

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
