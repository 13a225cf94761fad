"""Whole graphs against data, in the library and on the command line."""

import io
import json
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import indep
from indep import Claim, Graph, limits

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
    nodes = [f"x{k}" for k in range(limits.AUDITED_NODES.most + 1)]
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
    assert cli("audit", TRUE, study, "--negligible", 0.001).status == 3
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
    assert cli("test", study, "A _|_ note", "--categorical", "note").status == 3  # one rare row


def noises(count, rows=4000):
    return np.random.default_rng(0).normal(size=(count, rows))


@pytest.mark.parametrize("column", [False, True])
def test_the_true_graph_passes_on_selected_data(column):
    a, b, e, f = noises(4, 8000)
    data = pd.DataFrame({"a": a, "b": b, "c": a + f, "s": a + b + e > 0}).query("s")
    data = data if column else data.drop(columns="s")
    report = indep.audit("c <- a -> s <- b; s [selected]", data)
    assert report.holds and [v.claim for v in report.verdicts] == [Claim("b", "c", "a")]
    assert indep.audit("c <- a; b", data).holds is False


def test_a_fixed_node_is_given_if_its_column_varies(cli, tmp_path):
    dose, a, b = noises(3)
    graph, varied = "dose [fixed]; dose -> {a b}", {"dose": dose, "a": a + dose, "b": b + dose}
    (verdict,) = indep.audit(graph, varied).verdicts
    assert (verdict.claim, verdict.holds) == (Claim("a", "b", "dose"), True)
    for constant in ({"a": a, "b": b}, {"a": a, "b": b, "dose": [2.5] * len(a)}):
        (verdict,) = indep.audit(graph, constant).verdicts
        assert (verdict.claim, verdict.holds) == (Claim("a", "b"), True)
    pd.DataFrame(varied).to_csv(tmp_path / "varied.csv", index=False)
    assert "a ⊥ b | dose" in cli("audit", graph, tmp_path / "varied.csv", "--basis-set").out


def test_deterministic_nodes():
    graph = "{a b} -> d -> y; d [deterministic]"
    a, b, e = noises(3)
    assert not indep.audit(graph, {"a": a, "b": b, "d": a * b, "y": a * b + e}).violations
    graph = "a -> d -> y; a -> w; d [deterministic]"
    a, w = np.digitize(a, [-1, 0, 1]), np.digitize(a + b, [0])
    true = {"a": a, "w": w, "d": a % 2, "y": a % 2 + e > 0.5}
    assert indep.audit(graph, true, tolerance=0.2).holds
    assert indep.audit(graph, true | {"d": (a + w) % 2}).holds is False


def test_a_mag_and_its_pag_get_edges_of_their_kind():
    a, b, hidden, e, f = noises(5)
    data = {"a": a, "b": b, "c": a + hidden + e, "d": b + hidden + f}
    mag, pag = Graph("a -> c <-> d <- b", kind="mag"), Graph("a o-> c <-> d <-o b")
    assert indep.audit(mag, data).holds and indep.audit(pag, data).holds
    data["b"] = b + 0.5 * a
    data["d"] = data["b"] + hidden + f
    assert indep.audit(pag, data).suggestions == (("a", "o-o", "b"),)
    (edge,) = indep.audit(mag, data).suggestions
    assert indep.audit(Graph([*mag.edges, edge], kind="mag"), data).holds


@pytest.mark.parametrize("kind", ["cyclic", "linear-cyclic"])
def test_an_edge_that_closes_a_loop_is_suggested_where_feedback_is_declared(kind):
    weights = np.zeros((5, 5))
    weights[[2, 3, 4, 2], [0, 2, 3, 4]] = 0.7  # p -> a -> b -> c -> a
    weights[3, 1] = 0.7  # q -> b
    data = dict(zip("pqabc", np.linalg.solve(np.eye(5) - weights, noises(5)), strict=True))
    assert indep.audit(Graph("p -> a -> b -> c -> a; q -> b", kind=kind), data).holds
    (first, *_) = indep.audit(Graph("p -> a -> b -> c; q -> b", kind=kind), data).explanations
    assert first.edge in [("c", "->", "a"), ("b", "->", "a")]


@pytest.mark.parametrize("graph", ["m -> x; x [plate=N]", "X[t-1] -> X[t]"])
def test_templates_are_unrolled_first(graph, cli, study):
    with pytest.raises(indep.IndepError, match="unroll"):
        indep.audit(graph, {"m": [1], "x": [1]})
    assert "unroll" in cli("audit", graph, study).err


def test_an_unrolled_template_has_a_column_for_each_copy():
    m, *noise = noises(4)
    data = {"m": m} | {f"x[{k + 1}]": m + e for k, e in enumerate(noise)}
    assert indep.audit(indep.unroll("m -> x; x [plate=N]", 3), data).tally["consistent"] == 3


def test_shipleys_basis_set_and_fishers_c():
    graph = Graph("a -> b -> {c d} -> e")
    data = indep.random_model(graph, seed=0, kind="gaussian").sample(300, seed=0)
    report = indep.audit(graph, data, basis_set=True, test="correlation")
    listed = ["a _|_ c | b", "a _|_ d | b", "c _|_ d | b", "a _|_ e | c, d", "b _|_ e | a, c, d"]
    assert {v.claim for v in report.verdicts} == set(map(Claim.parse, listed))
    combined = stats.combine_pvalues([v.p_value for v in report.verdicts])
    assert report.fisher_c == pytest.approx((combined.statistic, 10, combined.pvalue))
    assert f"is {combined.statistic:.2f} on 10 degrees" in str(report)
    with pytest.raises(indep.IndepError, match="DAG without latent nodes"):
        indep.audit(Graph(graph, latent="b"), data, basis_set=True)


def test_fishers_c_fails_a_graph_whose_claims_are_each_only_doubtful():
    data = dict(zip("abcd", noises(4, 20), strict=True))
    report = indep.audit("a; b; c; d", data, basis_set=True, test=lambda *_: 0.06)
    assert not report.violations and report.holds is False


ODD = ["a|b", "*x_1* <i>", "[50%] & $"]


def odd_report():
    a, b, c = noises(3, 300)
    data = dict(zip(ODD, [a > 0, a + b > 0, c - a], strict=True))
    return indep.audit(Graph(nodes=list(ODD)), data)


def test_markdown_keeps_names_as_text():
    markdown = pytest.importorskip("markdown_it").MarkdownIt().enable("table")
    html = markdown.render(odd_report().to_markdown())
    assert html.count("<tr>") == 4 and html.count("<td>") == 3 * 6
    assert "<td>a|b ⊥ *x_1* &lt;i&gt;</td>" in html and "<td>&lt; 0.001</td>" in html


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_tables_compile(tmp_path):
    long = indep.audit(Graph(nodes=range(10)), dict(enumerate(noises(10, 50))), basis_set=True)
    body = "\n\n".join(report.to_latex() for report in (odd_report(), long))
    (tmp_path / "t.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{longtable}}\begin{{document}}{body}\end{{document}}"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "t.tex"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0


def test_tables_on_the_command_line(cli, study):
    run = cli("audit", without(("A", "D")), study, "--markdown")
    assert run.status == 1 and run.out.startswith("| claim | status |")
    assert r"\begin{tabular}" in cli("test", study, "A _|_ B", "--latex").out
    assert json.loads(cli("test", study, "A _|_ B", "--latex", "--json").out)["holds"] is False


def test_a_plot_has_one_scale():
    a, b, c = noises(3, 300)
    numbers = {"a": a, "b": b - a, "c": c}
    assert "partial correlation;" in indep.draw(indep.audit("a; b; c", numbers)).svg
    svg = indep.draw(indep.audit("a; b; c", numbers | {"c": list("xyz") * 100})).svg
    assert "Cohen’s w;" in svg and "partial correlation" not in svg and "−0." not in svg
