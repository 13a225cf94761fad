"""Public files, each with the graph and a marginal that its manifest records."""

import json
from pathlib import Path

import pytest

import indep
from indep import Graph, IndepError

MANIFEST = Path(__file__).parents[3] / "shared" / "corpus" / "manifest.json"
ENTRIES = json.loads(MANIFEST.read_text(encoding="utf-8")) if MANIFEST.exists() else []
CAUSES = {
    "dot/scm_ancestral.dot": "both -- and <->",
    "tetrad/feedback_network4.txt": "cycle",
    "csv/cdt_sachs_cause_effect.csv": "cycle",
}
ROLES = {  # those that the manifest has no field for
    "dagitty/didelez_2010.dagitty": {"selected": "S"},
    "xdsl/asia_deterministic.xdsl": {"deterministic": "either"},
}
KINDS = {
    "dot/scm_ancestral.dot": "pag",
    "tetrad/feedback_network4.txt": "cyclic",
}


def each(entries):
    return pytest.mark.parametrize("entry", list(entries), ids=lambda entry: entry["file"])


@each(e for e in ENTRIES if e["expect"] != "refuse" and e["kind"] != "data")
def test_graph(entry, shared):
    graph = indep.read(shared / "corpus" / entry["file"])
    roles = {"latent": entry["latent"], **ROLES.get(entry["file"], {})}
    assert graph == Graph(entry["edges"], nodes=entry["nodes"], **roles)
    assert graph.kind == entry["kind"]


@each(e for e in ENTRIES if e["expect"] == "refuse" and e["file"] != "tetrad/fci_pag.txt")
def test_refusal(entry, shared):
    with pytest.raises(IndepError, match=CAUSES.get(entry["file"])):
        indep.read(shared / "corpus" / entry["file"])


@each(e for e in ENTRIES if e["file"] in KINDS)
def test_a_declared_kind(entry, shared):
    graph = indep.read(shared / "corpus" / entry["file"], kind=KINDS[entry["file"]])
    assert graph == Graph(entry["edges"], kind=KINDS[entry["file"]])


def test_the_pag_of_tetrads_fci(shared):
    graph = indep.read(shared / "corpus" / "tetrad" / "fci_pag.txt")
    assert (graph.kind, len(graph.nodes), len(graph.edges)) == ("pag", 10, 17)
    assert {("X1", "o->", "X13"), ("X3", "o-o", "X1"), ("X7", "->", "X10")} < set(graph.edges)


@each(e for e in ENTRIES if "marginal" in e)
def test_marginal(entry, shared):
    path, expected = shared / "corpus" / entry["file"], entry["marginal"]
    model = indep.read_model(path)
    assert model.graph == indep.read(path)
    marginal = model.query([expected["node"]])
    assert list(marginal.states[expected["node"]]) == expected["states"]
    assert marginal.values == pytest.approx(expected["p"], abs=1e-5)


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ("bif/carpo.bif", "N117 has no table"),
        ("net/amidst_gaussian.net", r"Income is no discrete chance node \(continuous\)"),
        ("xdsl/holmes_influence_diagram.xdsl", r"Holme_s_decision .* \(decision\)"),
    ],
)
def test_numbers_are_refused_by_name(file, cause, shared):
    with pytest.raises(IndepError, match=cause):
        indep.read_model(shared / "corpus" / file)
