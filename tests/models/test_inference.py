import gzip
import random

import numpy as np
import pytest
from hypothesis import given, settings

import indep
from indep import BayesNet, Factor, Graph, IndepError, TooLargeError, random_model
from indep.examples.graphs import grid_neighbors
from indep.models import explain_query, planning, sequential
from tests.models.joints import joint, margin, networks, queries


def assert_equals_the_joint(model, x, evidence):
    expected = margin(model, joint(model), x, evidence)
    if not expected:
        with pytest.raises(IndepError, match="impossible"):
            model.query(x, given=evidence)
        return
    answer, total = model.query(x, given=evidence), sum(expected.values())
    assert list(answer.variables) == x
    for row, p in answer.rows():
        assert p == pytest.approx(expected.get(row, 0) / total, abs=1e-12)


@settings(max_examples=400)
@given(queries())
def test_inference_equals_the_full_joint(query):
    assert_equals_the_joint(*query)


@pytest.mark.parametrize("heuristic", [planning._least_fill, planning._sweep])
@given(queries())
def test_every_order_of_elimination_gives_the_same(heuristic, query):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(planning, "_small_tables", heuristic)
        assert_equals_the_joint(*query)


def test_impossible_evidence_is_an_error_even_where_it_is_irrelevant():
    net = BayesNet(
        {
            "plug": [0.3, 0.7],
            "fan | plug": [[1, 0], [0.2, 0.8]],
            "hum | fan": [[0.9, 0.1], [0.4, 0.6]],
        }
    )
    for model in (net, indep.moralize(net), net.joint()):
        with pytest.raises(IndepError, match="plug=0, fan=1 is impossible"):
            model.query("hum", given={"plug": 0, "fan": 1})


def test_equal_tables_are_not_merged():
    probe = [[0.9, 0.1], [0.2, 0.8]]
    net = BayesNet({"leak": [0.8, 0.2], "probe1 | leak": probe, "probe2 | leak": probe})
    posterior = net.query("leak", given={"probe1": 1, "probe2": 1})
    assert posterior.values == pytest.approx([0.05882353, 0.94117647])


def test_thousands_of_observations_that_pull_both_ways_do_not_underflow():
    """Each copy's likelihood ratio is far beyond a float, and together they nearly cancel."""
    copy, noisy = [[1, 0], [0, 1]], [[0.9, 0.1], [0.1, 0.9]]
    tables = {"C": [0.5, 0.5], "L | C": copy, "R | C": copy}
    tables |= {f"l{i} | L": noisy for i in range(1000)} | {f"r{i} | R": noisy for i in range(1001)}
    evidence = {f"l{i}": 0 for i in range(1000)} | {f"r{i}": 1 for i in range(1001)}
    net = BayesNet(tables)
    for model in (net, indep.moralize(net)):
        assert model.query("C", given=evidence).values == pytest.approx([0.1, 0.9])
    assert net.sample(2000, given=evidence)["C"].mean() == pytest.approx(0.9, abs=0.03)


def test_more_variables_and_tables_than_numpy_has_axes():
    constants = {f"k{i}": [1] for i in range(60)}
    net = BayesNet({**constants, "A | " + ", ".join(constants): [[0.25, 0.75]]})
    assert net.query(["k0", "A"]).values.tolist() == [[0.25, 0.75]]
    assert net.sample(3).shape == (3, 61)
    chain = BayesNet({0: [1, 0]} | {(i + 1, i): [[0.999, 0.001], [0, 1]] for i in range(2000)})
    assert chain.query(2000)[0] == pytest.approx(0.999**2000)


def grid(side, mark):
    return random_model(Graph([(u, mark, v) for u, v in grid_neighbors(side, side)]))


@pytest.mark.parametrize("mark", ["--", "->"])
def test_a_large_grid_is_refused_with_its_size_and_a_local_question_answered(mark):
    model = grid(30, mark)
    with pytest.raises(TooLargeError, match=r"a table of at least [\d,]+ cells"):
        model.query(900, given={1: 0})
    blanket = dict.fromkeys(indep.markov_blanket(model, 465), 0)
    assert model.query(465, given=blanket).normalized


def test_a_grid_is_swept_from_one_end():
    model = grid(20, "--")
    order = planning.plan([scope for scope, _ in model.tables], [2] * 400, ())
    assert len(order.largest) <= 22


@pytest.mark.parametrize(
    ("x", "evidence", "cause"),
    [
        ("I", {"I": "i0"}, "both asked about and given"),
        ("i", {}, "did you mean 'I'"),
        ("I", {"G": "G3"}, "did you mean 'g3'"),
        ("I", {"G": 2}, "unknown state 2"),
        ("I", ["G"], "maps variables to states"),
        ("I", "G", "maps variables to states"),
    ],
)
def test_bad_queries(x, evidence, cause):
    with pytest.raises(IndepError, match=cause):
        indep.example_model("student").query(x, given=evidence)


@pytest.mark.parametrize(
    "name", ["asia", "sachs", "child", "insurance", "alarm", "hepar2", "andes", "link", "munin"]
)
def test_posteriors_equal_pyagrums(name, shared, tmp_path):
    gum = pytest.importorskip("pyagrum")
    model = indep.read_model(shared / "networks" / f"{name}.bif.gz")
    if name == "child":  # pyAgrum can't parse its state names, so it gets a copy that numbers them
        numbered = (
            Factor(dict(zip(f.states, f.values.shape, strict=True)), f.values)
            for f in model.factors.values()
        )
        indep.write(BayesNet.from_factors(numbered), tmp_path / "net.bif")
    else:
        packed = (shared / "networks" / f"{name}.bif.gz").read_bytes()
        (tmp_path / "net.bif").write_bytes(gzip.decompress(packed))
    engine, pick = gum.VariableElimination(gum.loadBN(str(tmp_path / "net.bif"))), random.Random(1)
    for row in model.sample(15).to_dict("records"):
        x, *seen = pick.sample(model.variables, pick.randint(1, 7))
        engine.setEvidence({v: model.states[v].index(row[v]) for v in seen})
        engine.setTargets({x})
        ours = model.query(x, given={v: row[v] for v in seen})
        assert np.abs(ours.values - engine.posterior(x).toarray()).max() < 1e-6


@pytest.mark.parametrize(
    ("x", "evidence", "kinds"),
    [
        ("L", {"I": "i0", "D": "d0"}, ["causal", "causal"]),
        ("I", {"G": "g3", "D": "d1"}, ["evidential", "intercausal"]),
        ("D", {"L": "l0", "S": "s1"}, ["evidential", "intercausal"]),
        ("I", {"D": "d1", "G": "g3", "L": "l0"}, ["irrelevant", "evidential", "irrelevant"]),
        ("L", {"S": "s1"}, ["evidential"]),
    ],
)
def test_each_step_is_named(x, evidence, kinds):
    steps = explain_query(indep.example_model("student"), x, given=evidence).steps
    assert [step.kind for step in steps] == ["prior", *kinds]


@settings(max_examples=40)
@given(queries(networks(zeros=False)))
def test_each_step_is_the_query_so_far(query):
    model, x, evidence = query
    found = explain_query(model, x, given=evidence)
    for count, step in enumerate(found.steps):
        assert step.posterior == model.query(x, given=dict(list(evidence.items())[:count]))
        if step.kind == "irrelevant":
            assert step.posterior == found.steps[count - 1].posterior
    assert len(str(found).splitlines()) == len(evidence) + 3


def test_a_long_list_of_steps_is_cut_and_keeps_its_end():
    model = random_model([(0, i) for i in range(1, 101)])
    lines = str(explain_query(model, 0, given={i: i % 2 for i in range(1, 101)})).splitlines()
    assert lines[-2].strip() == "… and 37 more" and lines[-1].split()[0] == "100=0"
    assert len(lines) - 3 + 37 == 101


@pytest.mark.parametrize("cells", [0, sequential.MOST_CELLS])  # a query each, and one elimination
@given(queries(networks(size=(3, 7))))
def test_each_step_is_the_posterior_so_far(cells, query):
    model, x, seen = query
    table = joint(model)
    if not margin(model, table, x, seen):
        return
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sequential, "MOST_CELLS", cells)
        steps = explain_query(model, x, given=seen).steps
    assert len(steps) == len(seen) + 1
    for count, step in enumerate(steps):
        expected = margin(model, table, x, dict(list(seen.items())[:count]))
        for states, chance in step.posterior.rows():
            assert chance == pytest.approx(expected.get(states, 0) / sum(expected.values()))


def test_the_steps_along_a_long_chain():
    stay = [[0.999, 0.001], [0.001, 0.999]]
    chain = BayesNet({0: [0.5, 0.5]} | {(k + 1, k): stay for k in range(2000)})
    steps = explain_query(chain, 0, given=dict.fromkeys(range(2000, 0, -1), 1)).steps
    for step in steps[1::333]:
        assert step.posterior[1] == pytest.approx((1 + 0.998**step.variable) / 2)
        assert step.kind == "evidential" and len(step.trail.nodes) == step.variable + 1
