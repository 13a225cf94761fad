"""The structural cases of the shared collection: inputs of the kinds that break similar tools."""

import json

import pytest

import indep
from indep import Claim, Graph


def claims(triples):
    return {Claim(*triple) for triple in triples}


def pairs(graph, mark):
    return sorted(sorted((u, v)) if m == "--" else [u, v] for u, m, v in graph.edges if m == mark)


def cpdag_facts(g, a, expected):
    pattern = indep.cpdag(g)
    size = len(list(indep.equivalent_dags(g)))
    return expected == {
        "directed": pairs(pattern, "->"),
        "undirected": pairs(pattern, "--"),
        "class_size": size,
    }


def extensions(g, a, expected):
    graph = Graph(a["directed"] + [(u, "--", v) for u, v in a["undirected"]])
    return sorted(pairs(dag, "->") for dag in indep.equivalent_dags(graph)) == sorted(expected)


def local(g, a, expected):
    return set(indep.independences(g, "local", about=a["x"])) == claims(expected)


def parsed(g, a, expected):
    return pairs(Graph(a["text"]), "->") == expected["edges"]


AGREES = {
    "separated": lambda g, a, e: (
        indep.separated(g, **a) == indep.separated(indep.to_dag(g), **a) == e
    ),
    "reachable": lambda g, a, e: indep.reachable(g, **a) == set(e),
    "blanket": lambda g, a, e: indep.markov_blanket(g, **a) == set(e),
    "moral_edges": lambda g, a, e: (
        indep.moralize(g) == Graph([(u, "--", v) for u, v in e], nodes=g.nodes)
    ),
    "minimal_separator": lambda g, a, e: sorted(map(sorted, indep.separators(g, **a))) == e,
    "active_trails": lambda g, a, e: (
        sorted(list(t.nodes) for t in indep.active_trails(g, **a)) == e
    ),
    "equivalent": lambda g, a, e: indep.equivalent(g, a["other_edges"]).holds == e,
    "marginal-missing": lambda g, a, e: set(indep.independences(g, "global")) == claims(e),
    "local-includes-self": local,
    "local-empty": local,
    "cpdag-name-order": cpdag_facts,
    "pdag-extension-missed": extensions,
    "pdag-new-collider": extensions,
    "text-chain": parsed,
    "text-no-header": parsed,
    "text-hyphen": parsed,
}


def agrees(case, kind):
    spec = case["graph"]
    mark = "--" if spec["type"] == "undirected" else "->"
    graph = Graph(
        [(u, mark, v) for u, v in spec["edges"]], nodes=spec["nodes"], latent=spec["latent"]
    )
    return AGREES[kind](graph, case["args"], case["expected"])


@pytest.mark.parametrize("kind", AGREES)
def test_cases(kind, shared):
    cases = json.loads((shared / "cases.json").read_text(encoding="utf-8"))
    chosen = [case for case in cases if kind in (case["id"], case["ask"])]
    assert chosen
    for case in chosen:
        if case["expected"] == "error":
            with pytest.raises(indep.IndepError):
                agrees(case, kind)
        else:
            assert agrees(case, kind), case["id"]
