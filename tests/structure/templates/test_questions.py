"""Textbook claims about plates and time, their wording, and what is refused."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from random import Random

import pytest

import indep
from indep import Graph, check, example, limits
from indep.structure.templates import separation
from tests.structure.templates.diagrams import diagram, name

HMM, TOPICS = example("hmm"), example("topic_model")
CHAIN = "theta -> x -> y; x [plate=N]"
RATINGS = 'u -> r <- v; u [plate=U]; v [plate=V]; r [plate="U,V"]'
COUNTER = "D[t-2] -> D[t] -> Y[t]; D[t] [deterministic]"


@pytest.mark.parametrize(
    ("graph", "claim"),
    [
        (CHAIN, "theta _|_ y | x"),
        (CHAIN, "not theta _|_ y | x[1]"),
        (CHAIN, "x[1] _|_ x | theta"),
        (CHAIN, "not x[1] _|_ x[999999999999] | theta, y"),
        (TOPICS, "w[1,*] _|_ w[2,*] | beta"),
        (TOPICS, "not w[1,1] _|_ w[2,1]"),
        (TOPICS, "not w[1,1] _|_ w[1,2] | beta"),
        (TOPICS, "not theta[1] _|_ theta[2] | w"),
        (example("mixture"), "x[1] _|_ x[2] | pi, mu"),
        (RATINGS, "r[1,1] _|_ r[2,2]"),
        (RATINGS, "not r[1,1] _|_ r[2,2] | r[1,2]"),
        (RATINGS, "u[1] _|_ u[2] | r, v"),
        ("x -> m -> {a b}; x [plate=N]; m [deterministic]", "not a _|_ b | x[1]"),
        ("x -> m -> {a b}; x [plate=N]; m [deterministic]", "a _|_ b | x[*]"),
        ("cyclic { a -> b -> a; b -> c; a [plate=N]; b [plate=N] }", "not a[1] _|_ a[2] | c"),
        ("cyclic { x -> a -> b -> a; y -> b; x [plate=N] }", "not x[1] _|_ y | a, b"),
        ("linear-cyclic { x -> a -> b -> a; y -> b; x [plate=N] }", "x[1] _|_ y | a, b"),
        (HMM, "X[>t] _|_ X[<t] | Z[t]"),
        (HMM, "Z[>t], X[>t] _|_ Z[<t], X[<=t] | Z[t]"),
        (HMM, "not X[t+1] _|_ X[t-1] | X"),
        ("X[t-2] -> X[t]", "not X[>t] _|_ X[<t] | X[t]"),
        ("X[t-2] -> X[t]", "X[>t] _|_ X[<t] | X[t], X[t-1]"),
        ("X[t-2] -> X[t]", "X[t] _|_ X[t-1]"),
        ("X[t] -> X[t+2]", "not X[t+1000000000] _|_ X[t+999999998]"),
        ("X[t-23] -> X[t]; Y[t-24] -> Y[t]; X[t] -> Y[t]", "not X[t] _|_ Y[t-1]"),
        ("X[t-22] -> X[t]; Y[t-24] -> Y[t]; X[t] -> Y[t]", "X[t] _|_ Y[t-1]"),
        ("c -> X[t]", "not X[t] _|_ X[t-7]"),
        ("c -> X[t]; c [fixed]", "X[t] _|_ X[t-7]"),
        ("X[t-1] <-> X[t]", "X[t] _|_ X[t-2]"),
        ("X[t-1] <-> X[t]", "not X[t] _|_ X[t-5] | X"),
        ("A[t-5] -> S[t] <- B[t-9]; S[t] [selected]", "not A[t] _|_ B[t-4]"),
        ("A[t-5] -> S[t] <- B[t-9]; S [selected]", "A[t] _|_ B[t-3]"),
        ("X[t] -> total", "not X[t] _|_ X[t-9] | total"),
        (COUNTER, "Y[>t] _|_ Y[<t] | D[t], D[t-1]"),
        (COUNTER, "not Y[>t] _|_ Y[<t] | D[t]"),
        ("mu -> X[t]; X[t-1] -> X[t]; X[t] [plate=N]", "X[1] _|_ X[2] | mu"),
        ("mu -> X[t]; X[t-1] -> X[t]; X[t] [plate=N]", "not X[1,t] _|_ X[2,t-1] | X[1,<t]"),
        ("X[1,t-1] -> X[2,t] -> Y[t]", "X[1,t-1] _|_ Y[t] | X[2]"),
    ],
)
def test_claims(graph, claim):
    verdict = check(graph, claim)
    assert verdict.holds
    assert str(pickle.loads(pickle.dumps(verdict))) == str(verdict)  # before its reason is known
    assert json.loads(verdict.to_json())["separated"] != claim.startswith("not ")


def partial_covariance(graph, x, y, given, random):
    """In a linear model with random whole weights, by Gram and Schmidt on each node's loadings."""
    loadings = {}
    for node in graph.topological_order():
        loadings[node] = own = {node: Fraction(1)}
        for parent in graph.ordered(graph.parents([node])):
            weight = random.randint(1, 1000)
            for source, value in loadings[parent].items():
                own[source] = own.get(source, 0) + weight * value

    def dot(a, b):
        return sum(value * b.get(source, 0) for source, value in a.items())

    rest = [loadings[node] for node in (*given, x, y)]
    while len(rest) > 2:
        first, *rest = rest
        shares = [dot(each, first) / dot(first, first) for each in rest]
        rest = [
            {k: each.get(k, 0) - share * first.get(k, 0) for k in {*each, *first}}
            for each, share in zip(rest, shares, strict=True)
        ]
    return dot(*rest)


@pytest.mark.parametrize("options", [{"plates": "NK"}, {"time": True, "longest_lag": 2}], ids=str)
def test_separation_is_a_partial_covariance_of_zero(options):
    seen = set()
    for random in map(Random, range(12)):
        model = diagram(random, depth=3, **options)
        graph = model.graph
        unrolled = indep.unroll(graph, 20 if graph.temporal else 3)
        for _ in range(4):
            nodes = [node for node in model.nodes if set(node[1]) <= {1, 2}]
            asked = random.sample(nodes, min(len(nodes), random.randint(2, 4)))
            x, y, *given = (name((v, i if t is None else (t + 17,), None)) for v, i, t in asked)
            seen.add(zero := partial_covariance(unrolled, x, y, given, random) == 0)
            x, y, *given = map(name, asked)
            assert indep.separated(graph, x, y, given=given) == zero, (graph, asked)
    assert seen == {True, False}


def test_a_cause_is_found_in_fewer_steps_than_it_lies_back(monkeypatch):
    monkeypatch.setattr(limits, "EXCURSION_STEPS", limits.EXCURSION_STEPS._replace(most=400_000))
    verdict = check("X[t-1000] -> X[t]; Y[t-1001] -> Y[t]; X[t] -> Y[t]", "X[t] _|_ Y[t-1]")
    forks = [junction.node for junction in verdict.witness.junctions if junction.kind == "fork"]
    assert forks == ["X[t-1000000]"]


def test_far_copies_and_times_do_not_make_the_stand_in_large():
    graph = Graph("mu -> X[t]; X[t-1] -> X[t]; X[t] [plate=N]")
    for k in (1, 10**4, 10**9):
        assert indep.separated(graph, f"X[{k},t+{k}]", f"X[{k + 1},t+{k}]", given="mu")
        assert not indep.separated(graph, f"X[{k},t+{k}]", f"X[{k},t+{k + 2}]", given="mu")
    assert len(vars(graph)[separation.KEPT].names) < 100


def test_earlier_questions_do_not_make_a_later_one_dear(monkeypatch):
    monkeypatch.setattr(limits, "EXCURSION_STEPS", limits.EXCURSION_STEPS._replace(most=400_000))
    graph = Graph("X[t-1000] -> X[t]; Y[t-1001] -> Y[t]; X[t] -> Y[t]")
    assert not indep.separated(graph, "X[t]", "Y[t-1]")
    assert not indep.separated(graph, "X[t-900]", "Y[t-901]")


def test_threads_can_share_a_template():
    graph = Graph("X[t-3] -> X[t] -> Y[t]")
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda k: indep.separated(graph, "Y[t]", f"Y[t-{k}]"), range(1, 200))
    assert list(found) == [k % 3 > 0 for k in range(1, 200)]


@pytest.mark.parametrize(
    ("graph", "claim", "words"),
    [
        (CHAIN, "theta _|_ y | x", "Here x means all the copies."),
        (CHAIN, "x[1] _|_ x | theta", "Here x means all the other copies."),
        (CHAIN, "x[1] _|_ x[2] | theta", "Take its unrolling with N=3. "),
        (HMM, "Z[t+1] _|_ Z[t-1] | Z[t], X", "Here X means all the times."),
        (HMM, "X[t+1] _|_ X[t-1] | Z[t]", "No trail through earlier or later times is active"),
        (TOPICS, "theta[1] _|_ theta[2]", "w is marked in the graph as observed"),
        (COUNTER, "Y[t+2] _|_ Y[t-2] | D[t-2]", "determined by D[t"),
    ],
)
def test_wording(graph, claim, words):
    assert words in str(check(graph, claim))


@pytest.mark.parametrize(
    ("graph", "x", "blanket"),
    [
        (TOPICS, "z[1,2]", "theta[1] w[1,2] beta"),
        (TOPICS, "theta[1]", "z[1,*]"),
        (TOPICS, "theta", "z"),
        (RATINGS, "u[3]", "r[3,*] v"),
        (example("mixture"), "x[1]", "pi mu"),
        ("U -> x; U [latent]; x [plate=N]", "x[1]", "x"),
        (HMM, "X[t]", "X"),
        ("X[t-1] -> X[t] -> Y[t] <- c", "X[t]", "X[t-1] X[t+1] Y[t] c"),
        ("X[t-1] -> X[t] -> Y[t] <- c", "X[<t]", "X[t] Y[<t] c"),
        ("X[t] -> Z[t] -> Y[t]; Z[t-1] -> Z[t]; Z[t] [latent]", "X[t]", "X Y"),
    ],
)
def test_blankets(graph, x, blanket):
    assert indep.markov_blanket(graph, x) == set(blanket.split())
    explained = indep.explain_blanket(graph, x)
    assert str(pickle.loads(pickle.dumps(explained))) == str(explained)
    assert explained.claim is None or check(graph, explained.claim)


def test_json_says_what_was_unrolled():
    facts = check("mu -> X[t]; X[t-1] -> X[t]; X[t] [plate=N]", "X[5,t] _|_ X[2] | mu").to_dict()
    assert facts["unrolled"] == {"indices": {"N": [1, 2, 5]}, "times": [-1, 1]}
    assert facts["many_copies"] == ["X[2]"]


def test_separators_and_repairs():
    assert indep.separator(TOPICS, "w[1,1]", "w[2,1]") == {"beta"}
    assert indep.separator(HMM, "X[t]", "X[t-2]") is None
    lagged = "X[t-1] -> X[t] -> Y[t]"
    assert indep.separator(lagged, "Y[t]", "Y[t-2]", exclude="X[>=t-1]") == {"X[t-2]"}
    assert indep.separator(lagged, "Y[t]", "Y[t-2]", exclude="X") is None
    assert indep.separator("a -> X[t] -> b", "a", "b") == {"X"}
    assert check(CHAIN, "x[1] _|_ x[2] | y").repair().claim == indep.Claim("x[1]", "x[2]", "theta")
    assert "No conditioning set" in str(check(HMM, "X[t] _|_ X[t-1]").repair())


@pytest.mark.parametrize(
    ("graph", "claim", "message"),
    [
        (CHAIN, "theta[1] _|_ y", r"in theta\[1\], theta is in no plate"),
        (CHAIN, "x[1,2] _|_ y", r"x takes an index for the plate N, as in x\[1\]"),
        (CHAIN, "x[0] _|_ y", "counted from 1"),
        (CHAIN, "x[t] _|_ y", "x has no time"),
        (CHAIN, "xx[1] _|_ y", "unknown node 'xx'; did you mean 'x'"),
        (CHAIN, "x[*] _|_ x", "on both sides"),
        (TOPICS, "w[1] _|_ beta", r"where \* stands for all"),
        (TOPICS, "w[1,*] _|_ w[*,2]", "have copies in common"),
        (HMM, "X[1] _|_ X[2]", r"its times are written X\[t\]"),
        (HMM, "X[<=t] _|_ X[>=t]", "have copies in common"),
        (HMM, "X[t] _|_ X[t-999999999]", "passes the limit"),
        ("a -> b <- c; b -- d; d [plate=N]", "d[1] _|_ d[2]", "stands for many graphs"),
        ("cyclic { A[t] -> B[t] -> A[t] }", "A[t] _|_ B[t-1]", "unroll"),
    ],
)
def test_bad_claims(graph, claim, message):
    with pytest.raises(indep.IndepError, match=message):
        check(graph, claim)


def test_a_bad_index_in_a_file_has_its_line(cli, tmp_path):
    (claims := tmp_path / "claims.txt").write_text("x[1] _|_ x[2]\ny[1] _|_ theta\n")
    assert "claims.txt, line 2: in y[1]" in cli("check", CHAIN, claims).err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A[t] -> B[t]\nX[t] -> Y[t-1]", r"line 2, .*X\[t\] -> Y\[t-1\] points back in time"),
        ("X[t] -> c -> d -> Y[t]", r"d -> Y\[t\] points back in time"),
        ("X[t] -> Y[t]; Y[t-1] -> X[t-1]", "makes a cycle"),
        ("X[t-1] -> X[t]; X -> Y[t]", "X changes in time"),
        ("X[<t] -> Y[t]", "only be in a claim"),
        ("x [plate=N]; x[1] -> y", "one copy of x"),
        ("X[t-1] -> X[t]; X[t] [plate=N]; X[t-1] [plate=K]", "different plates"),
    ],
)
def test_bad_templates(text, message):
    with pytest.raises(indep.IndepError, match=message):
        Graph(text)


def test_a_blanket_that_no_name_can_say_is_refused():
    with pytest.raises(indep.IndepError, match="X at only some of every 2 times"):
        indep.markov_blanket("Z[t-2] -> Z[t] -> X[t]; Z[t] [latent]", "X[t]")


@pytest.mark.parametrize("job", [indep.cpdag, indep.independences, indep.moralize])
def test_other_jobs_point_to_unroll(job):
    with pytest.raises(indep.IndepError, match="unroll"):
        job(HMM)


@pytest.mark.parametrize(
    ("answer", "shown"),
    [
        (lambda: check(HMM, "X[t+1] _|_ X[t-1] | X[t]"), 6),
        (lambda: check(HMM, "X[>t] _|_ X[<t] | Z[t]"), 10),
        (lambda: check(CHAIN, "theta _|_ y | x[1]"), 4),
        (lambda: check(CHAIN, "x[1] _|_ x[2]"), 4),
        (lambda: check(CHAIN, "theta _|_ y"), 3),
        (lambda: check(CHAIN, "x[1] _|_ x[2]").repair(), 4),
        (lambda: indep.explain_blanket("X[t-1] -> X[t] -> Y[t]", "X[t]"), 6),
        (lambda: indep.explain_separator(HMM, "X[t]", "X[t-1]"), 8),
        (lambda: indep.explain_separator(CHAIN, "x[1]", "x[2]"), 5),
    ],
)
def test_figures_show_a_small_unrolling(answer, shown):
    from indep.figures.views import view_of

    assert len(view_of(answer()).panels[0].graph.nodes) == shown
    assert indep.draw(answer()).svg.count("<path") > 1
