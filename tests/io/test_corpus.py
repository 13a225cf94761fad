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
    "tetrad/fci_pag.txt": "PAG",
    "csv/cdt_sachs_cause_effect.csv": "cycle",
}


def each(entries):
    return pytest.mark.parametrize("entry", list(entries), ids=lambda entry: entry["file"])


@each(e for e in ENTRIES if e["expect"] != "refuse" and e["kind"] != "data")
def test_graph(entry, shared):
    graph = indep.read(shared / "corpus" / entry["file"])
    assert graph == Graph(entry["edges"], nodes=entry["nodes"], latent=entry["latent"])
    assert graph.kind == entry["kind"]


@each(e for e in ENTRIES if e["expect"] == "refuse")
def test_refusal(entry, shared):
    with pytest.raises(IndepError, match=CAUSES.get(entry["file"])):
        indep.read(shared / "corpus" / entry["file"])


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
