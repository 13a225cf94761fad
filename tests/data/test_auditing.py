"""Whole graphs against data, in the library and on the command line."""

import io
import json

import pandas as pd
import pytest

import indep
from indep import Claim, Graph
from indep.data import auditing

TRUE = Graph("A -> B -> C -> D; A -> D; B -> E")


@pytest.fixture(scope="module")
def data():
    return indep.random_model(TRUE, seed=1).sample(20_000, seed=1)


@pytest.fixture
def study(data, tmp_path):
    data.assign(note=["1"] * 19_999 + ["see me"]).to_csv(tmp_path / "study.csv", index=False)
    return tmp_path / "study.csv"


def without(*edges):
    return TRUE.with_edges(edge for edge in TRUE.edges if edge[::2] not in edges)


def test_a_true_graph_passes(data):
    report = indep.audit(TRUE, data)
    assert report.holds and report.suggestions == ()
    assert {v.claim for v in report.verdicts} == set(indep.independences(TRUE, "minimal"))


@pytest.mark.parametrize("kind", ["discrete", "gaussian"])
@pytest.mark.parametrize("edge", TRUE.edges)
def test_a_removed_edge_is_suggested_first(edge, kind):
    sample = indep.random_model(TRUE, seed=1, kind=kind).sample(3000, seed=2)
    report = indep.audit(without(edge[::2]), sample)
    assert set(report.suggestions[0][::2]) == set(edge[::2])
    p_values = [verdict.p_value for verdict in report.verdicts]
    assert p_values == sorted(p_values)


def test_the_suggestions_explain_every_failure(data):
    graph = without(("A", "D"), ("B", "E"))
    report = indep.audit(graph, data)
    assert {frozenset(e[::2]) for e in report.suggestions} == {frozenset("AD"), frozenset("BE")}
    mended = graph.with_edges([*graph.edges, *report.suggestions])
    assert not any(indep.check(mended, verdict.claim) for verdict in report.violations)


@pytest.mark.parametrize(
    ("graph", "marks"),
    [("A -- B -- C; D", {"--"}), ("A -> C <- B; C -- D; C -> E", None), ("A <-> B; C", None)],
)
def test_suggestions_suit_the_kind_of_graph(data, graph, marks):
    report = indep.audit(graph.replace("C -- D", "D -- A"), data)
    assert report.suggestions
    assert {mark for _, mark, _ in report.suggestions} <= (marks or {"->", "<->"})


def test_latent_nodes_need_no_column(data):
    report = indep.audit(Graph(TRUE, latent="A"), data.drop(columns="A"))
    assert report.holds and all("A" not in v.claim.variables for v in report.verdicts)


def test_a_missing_column_is_named():
    data = {"seed": [3, 5, 4], "sprout_cm": [2, 6, 3], "bloom": [1, 2, 3]}
    with pytest.raises(indep.UnknownNameError, match="'sprout'; did you mean 'sprout_cm'"):
        indep.audit("seed -> sprout -> bloom", data)


def test_a_complete_graph_has_nothing_to_test(data):
    report = indep.audit("A -> B", data)
    assert "nothing to test" in str(report) and report.to_frame().empty


@pytest.mark.parametrize("property", ["local", "pairwise", "global", "minimal"])
def test_markov_properties(data, property):
    assert indep.check_markov(TRUE, data, property).holds
    assert indep.check_markov(without(("A", "D")), data, property).holds is False


def test_long_lists_are_refused():
    nodes = [f"x{k}" for k in range(auditing.MAX_NODES + 1)]
    with pytest.raises(indep.TooLargeError, match="use audit"):
        indep.check_markov(Graph(nodes=nodes[:20]), {node: [0, 1] for node in nodes[:20]})
    with pytest.raises(indep.TooLargeError, match="observed nodes"):
        indep.audit(Graph(nodes=nodes), {})


def test_views_hold_the_same_facts(data):
    report = indep.audit(without(("A", "D")), data)
    facts, frame = json.loads(report.to_json()), report.to_frame()
    assert facts["holds"] is False and facts["suggestions"] == [["A", "->", "D"]]
    assert frame["claim"].tolist() == [v["claim"]["text"] for v in facts["verdicts"]]
    assert frame["high"].tolist() == [v["effect"]["high"] for v in facts["verdicts"]]


def test_a_name_is_no_formula_in_csv():
    report = indep.check({"-a": [0, 1], "=b": [0, 1]}, [Claim("-a", "=b")])
    cells = pd.read_csv(io.StringIO(report.to_csv()), dtype=str).iloc[0].dropna()
    assert not any(cell.startswith(("=", "-", "+", "@")) for cell in cells)


def test_public_data(shared):
    def audit(graph, data):
        corpus = shared / "corpus"
        return indep.audit(indep.read(corpus / graph), indep.read_data(corpus / "data" / data))

    assert not audit("dot/marks.dot", "marks.csv").violations
    (failed,) = audit("dagitty/ankan_brca.dagitty", "brca.txt").violations
    assert failed.claim == Claim.parse("Age _|_ Recurrence | Irradiation, Menopause")
    assert failed.dropped == 4
    sachs = audit("tetrad/sachs_ground_truth.txt", "sachs_continuous.txt")
    assert (sachs.rows, len(sachs.verdicts), sachs.holds) == (7466, 35, False)


def test_audit_command(cli, study, tmp_path):
    assert cli("audit", TRUE, study).status == 0
    assert cli("audit", TRUE, study, "--tolerance", 0.001).status == 3
    run = cli("audit", without(("A", "D")), study, "--limit", 1, "--table", tmp_path / "out.csv")
    assert run.status == 1 and "A -> D" in run.out and "… and 5 more" in run.out
    assert len(pd.read_csv(tmp_path / "out.csv")) == 6


def test_columns_of_other_names_and_nodes_without_one(cli, data, tmp_path):
    path = tmp_path / "paper.csv"
    data.rename(columns={"B": "B (mg)"}).drop(columns="A").assign(B=0).to_csv(path, index=False)
    run = cli("audit", TRUE.with_edges([*TRUE.edges, ("F", "->", "E")], [*"ABCDEF"]), path)
    assert run.status == 2
    assert all(part in run.err for part in ("2 columns are missing", "'A'", "'F'", "--latent"))
    run = cli("audit", TRUE, path, "--latent", "A", "--rename", "b (mg)=B", "--json")
    assert json.loads(run.out) == json.loads(indep.audit(Graph(TRUE, latent="A"), data).to_json())
    assert "takes COLUMN=NODE" in cli("audit", TRUE, path, "--rename", "B").err


def test_test_command(cli, study):
    run = cli("test", "-", "a _|_ b", "--json", "--test", "g", stdin=study.read_text())
    assert (run.status, json.loads(run.out)["test"]) == (1, "G")
    assert cli("test", study, "A _|_ C | B", "not A _|_ B").status == 0
    run = cli("test", study, "A _|_ note")
    assert run.status == 2 and "column 'note', line 20001: 'see me'" in run.err
    assert cli("test", study, "A _|_ note", "--categorical", "note").status == 0
