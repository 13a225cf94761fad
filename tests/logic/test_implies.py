import json
import pickle
from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import indep
from indep import Claim, Graph, IndepError, TooLargeError, implies, independences
from indep.core.claim import parse_claims
from indep.logic import prover
from tests import oracles
from tests.logic import checker
from tests.logic.problems import chain, every_claim, random_problems
from tests.strategies import AWKWARD, graphs, questions

FOUR = every_claim("abcd", sets=True)
CYCLE = "A _|_ B | C; A _|_ C | D; A _|_ D | B"
UNDECIDED = "a _|_ b; a _|_ b | c; c _|_ d | a; c _|_ d | b", "c _|_ d"


def checked(premises, claim, positive=False):
    """The verdict, once the checker has accepted its proof, or its table and graph."""
    premises = parse_claims(premises) if isinstance(premises, str) else list(premises)
    claim = Claim.parse(claim) if isinstance(claim, str) else claim
    verdict = implies(premises, claim, positive)
    checker.check_verdict(verdict, premises, claim, positive)
    if verdict.graph is not None:
        for each, true in [*((premise, True) for premise in premises), (claim, False)]:
            assert oracles.separated(verdict.graph, *each.parts) == (true != each.negated)
    return verdict


def rules(verdict):
    return [step.rule for step in verdict.proof if step.sources]


@pytest.mark.parametrize(
    ("premises", "claim", "expected"),
    [
        ("X _|_ Y | Z", "X _|_ Y | Z", []),
        ("X _|_ Y | Z", "Y _|_ X | Z", ["symmetry"]),
        ("X _|_ Y, W | Z", "X _|_ Y | Z", ["decomposition"]),
        ("X, W _|_ Y | Z", "X _|_ Y | Z", ["decomposition"]),
        ("X _|_ Y, W | Z", "X _|_ Y | Z, W", ["weak union"]),
        ("X _|_ Y | Z; X _|_ W | Y, Z", "X _|_ Y, W | Z", ["contraction"]),
        ("X _|_ Y | Z; X _|_ W | Y, Z", "X _|_ W | Z", ["contraction", "decomposition"]),
        ("X, W _|_ Y | Z; X _|_ W | Z", "X _|_ Y, W | Z", ["weak union", "contraction"]),
        ("p _|_ q | r; p _|_ r", "p _|_ q, r", ["contraction"]),
    ],
)
def test_textbook_proofs(premises, claim, expected):
    assert rules(checked(premises, claim)) == expected


def test_intersection_needs_positivity():
    problem = "p _|_ q | r; p _|_ r | q", "p _|_ q, r"
    assert rules(checked(*problem, positive=True)) == ["intersection"]
    verdict = checked(*problem)
    assert verdict.graph is None
    assert verdict.counterexample.values.ravel().tolist() == [0.5, 0, 0, 0, 0, 0, 0, 0.5]


def test_shared_cases(shared):
    cases = [c for c in json.loads((shared / "cases.json").read_text()) if c["ask"] == "implies"]
    assert cases
    for case in cases:
        premises = [Claim(*premise) for premise in case["args"]["premises"]]
        assert checked(premises, Claim(*case["args"]["claim"])).holds is case["expected"]


@pytest.mark.parametrize("positive", [False, True])
@pytest.mark.parametrize(("size", "sets", "most"), [(4, True, 5), (5, True, 8), (4, False, 8)])
def test_random_problems_are_decided_with_evidence(size, sets, most, positive):
    problems = random_problems(size, sets, most, 300, seed=0)
    tally = Counter(checked(premises, claim, positive).holds for premises, claim in problems)
    assert tally[None] <= 3 and min(tally[True], tally[False]) > 30


@given(st.lists(st.sampled_from(FOUR), max_size=5), st.sampled_from(FOUR), st.booleans())
def test_whatever_the_axioms_derive_is_proved_by_them(premises, claim, positive):
    closed = checker.slow_closure(map(checker.statement, premises), positive)
    verdict = checked(premises, claim, positive)
    by_axioms = verdict.holds is True and "Shannon" not in rules(verdict)
    assert by_axioms == (checker.statement(claim) in closed)


@given(questions(graphs(["dag"], size=(3, 8))), st.booleans())
def test_local_statements_imply_just_the_separations(question, positive):
    graph, *sets = question
    verdict = checked(independences(graph), Claim(*sets), positive)
    assert verdict.holds is oracles.separated(graph, *sets)
    assert verdict.holds or verdict.graph is not None


@pytest.mark.parametrize("positive", [False, True])
def test_proofs_found_backwards_from_the_closure(positive, monkeypatch):
    monkeypatch.setattr(prover, "MAX_EFFORT", 0)
    random = Random(0)
    for premises, _ in random_problems(6, True, 12, 60, seed=1):
        closed = list(indep.closure(premises, positive, sets=True))
        for claim in random.sample(closed, min(5, len(closed))):
            assert checked(premises, claim, positive).holds


def test_shannon_identity():
    verdict = checked(CYCLE, "A _|_ C | B")
    assert "A _|_ C | B" not in indep.closure(CYCLE)
    assert str(verdict.proof.steps[-1].identity).startswith(
        "I(A; B | C) + I(A; C | D) + I(A; D | B) = I(A; C | B) + "
    )


def cycle(size):
    return [Claim("A", k, (k + 1) % size) for k in range(size)], Claim("A", 1, 0)


def test_shannon_up_to_eight_variables(short_walks):
    assert rules(checked(*cycle(7))) == ["Shannon"]
    verdict = checked(*cycle(8))
    assert verdict.holds is None and "only up to 8 variables" in str(verdict)


def test_an_identity_can_feed_intersection():
    verdict = checked(CYCLE, "A _|_ B", positive=True)
    assert {"Shannon", "intersection"} <= set(rules(verdict))
    assert checked(CYCLE, "A _|_ B").holds is False


@pytest.mark.parametrize(
    ("premises", "claim", "graph"),
    [
        ("X _|_ Y", "X _|_ Y | Z", "X -> Z <- Y"),
        ("X _|_ Y | Z", "X _|_ Y", "X -> Z -> Y"),
        ("X _|_ Y; X, Y _|_ D | C", "X _|_ Y | D", "X -> C <- Y; C -> D"),
        ("A _|_ C, D; A, B _|_ D", "A _|_ D | B, C", "A -> B <-> C <- D"),
        ("X _|_ Y; X _|_ Z", "X _|_ Y, Z", None),
        ("a _|_ b; a _|_ d | c; b _|_ c | a, d", "a _|_ b | c", None),
    ],
)
@pytest.mark.parametrize("positive", [False, True])
def test_counterexamples_and_their_graphs(premises, claim, graph, positive):
    verdict = checked(premises, claim, positive)
    assert verdict.holds is False
    assert verdict.graph == (graph and Graph(graph))
    assert indep.check(verdict.counterexample, parse_claims(premises)).holds
    assert indep.check(verdict.counterexample, claim).holds is False
    assert not graph or indep.check_markov(verdict.graph, verdict.counterexample).holds


def test_the_numbers_that_differ():
    text = str(implies("X _|_ Y | Z", "X _|_ Y", positive=True))
    assert "P(X=0 | Y=0) = 41/50, but P(X=0) = 1/2" in text  # 0.9² + 0.1²


def test_undecided_is_not_false():
    verdict = checked(*UNDECIDED)
    assert verdict.holds is None and verdict.graph is None and "undecided" in str(verdict)
    with pytest.raises(IndepError, match="undecided"):
        bool(verdict)


@pytest.mark.parametrize(
    ("premises", "claim", "holds"),
    [
        ("not X _|_ Y", "not Y _|_ X", True),
        ("not X _|_ Y", "not X _|_ Y, Z", True),
        ("X _|_ Y | Z; not X _|_ Y", "not X _|_ Z", True),
        ("X _|_ Y", "not X _|_ Y", False),
        ("X _|_ Y", "not X _|_ Z", False),
        ("not X _|_ Y", "X _|_ Y", False),
        ("not X _|_ Y, Z", "not X _|_ Y", False),
        ("not X _|_ Y; not Y _|_ Z; not Z _|_ X", "X _|_ W", False),
        ("X _|_ Z | Y; not X _|_ Y; not Y _|_ Z", "not X _|_ Z", False),  # no transitivity
    ],
)
@pytest.mark.parametrize("positive", [False, True])
def test_negation(premises, claim, holds, positive):
    assert checked(premises, claim, positive).holds is holds


@given(st.lists(st.tuples(st.sampled_from(FOUR), st.booleans()), min_size=2, max_size=5))
def test_any_mix_of_negations(signed):
    *premises, claim = (~each if negated else each for each, negated in signed)
    facts = [premise for premise in premises if not premise.negated]
    if not any(implies(facts, ~premise).holds for premise in premises if premise.negated):
        assert checked(premises, claim).holds is not None


@pytest.mark.parametrize("claim", ["W _|_ Z", "not W _|_ Z", "not X _|_ Y, Z"])
def test_contradictory_premises_are_named(claim):
    with pytest.raises(IndepError, match=r"contradict each other: one denies X ⊥ Y"):
        implies("X _|_ Y, Z; not X _|_ Y", claim)


def test_irrelevant_variables_are_set_aside():
    noise = [Claim(f"u{k}", ["A", f"v{k}"], f"w{k}") for k in range(300)]
    premises = noise + parse_claims(CYCLE)
    assert len(checked(premises, "A _|_ C | B").proof) == 4
    assert checked(premises, "A _|_ B").holds is False
    assert len(checked(independences(chain(200)), "x196 _|_ x200 | x198").proof) <= 6


@pytest.mark.parametrize(("others", "axes"), [(61, 64), (62, 3)])
def test_constants_are_in_the_factor_while_they_fit(others, axes):
    factor = checked([Claim("X", ["Y", *range(others)])], "X _|_ Y | Z").counterexample
    assert factor.values.ndim == axes
    assert indep.check(factor, "X _|_ Y").holds and not indep.check(factor, "X _|_ Y | Z").holds


def test_variables_that_stand_together_count_as_one():
    a, b, c, d = ([f"{letter}{k}" for k in range(30)] for letter in "abcd")
    premises = [Claim(a, b, c), Claim(a, c, d), Claim(a, d, b)]
    assert checked(premises, Claim(a, c, b)).holds
    assert checked(premises, Claim(a, b)).holds is False


def test_too_large():
    with pytest.raises(TooLargeError, match=r"limit of 18 variables .* 40 bear on"):
        implies(independences(chain(40)), "x1 _|_ x40")
    with pytest.raises(TooLargeError, match="limit of 262,144 cells"):
        implies([~Claim(k, k + 1) for k in range(0, 40, 2)], "a _|_ b")
    with pytest.raises(TooLargeError, match="limit of 10,000 variables"):
        implies([Claim(k, k + 1) for k in range(10_001)], "a _|_ b")


def test_ways_to_give_premises():
    listing = independences("A -> B -> C -> D")
    texts = ["C _|_ A | B", "D _|_ A, B | C"]
    for premises in (listing, listing, texts, "\n".join(texts), iter(texts), indep.closure(texts)):
        assert implies(premises, "A _|_ D | B").holds
    assert implies(Claim("A", ["B", "C"]), "A _|_ B").holds
    assert indep.check(texts, "A _|_ D").holds is False
    assert checked([], "A _|_ B").holds is False
    with pytest.raises(IndepError, match="expected a Claim"):
        implies([("A", "B")], "A _|_ B")


def test_text_names_other_nodes_by_their_str():
    assert implies(independences([(0, 1), (1, 2)]), "0 _|_ 2 | 1").holds
    assert implies("0 _|_ 1, 2", Claim(0, 1)).holds
    assert implies(Claim(0, [1, "1"]), Claim(0, 1, "1")).holds
    assert checked([Claim([(0, 0)], [(0, 1)])], Claim([(0, 0)], [(0, 1)], 0)).holds is False


def test_a_misspelt_name_is_pointed_out():
    assert "No premise mentions rain." in str(implies("Rain _|_ Sun, Wind", "rain _|_ Sun"))


@pytest.mark.parametrize("claim", [Claim(AWKWARD[0], AWKWARD[2]), Claim(*AWKWARD[1:3])])
def test_views(claim):
    verdict = checked([Claim(AWKWARD[0], AWKWARD[1:])], claim)
    assert json.loads(verdict.to_json())["holds"] is verdict.holds
    assert "\x1b" not in str(verdict) + verdict.to_latex()
    assert str(pickle.loads(pickle.dumps(verdict))) == str(verdict)


@pytest.mark.parametrize(
    ("line", "change"),
    [
        (0, {"claim": Claim.parse("X _|_ Y").to_dict()}),
        (2, {"rule": "intersection"}),
        (2, {"sources": [2, 1]}),
        (3, {"rule": "weak union"}),
    ],
)
def test_the_checker_rejects_a_wrong_proof(line, change):
    *premises, claim = parse_claims("X _|_ Y | Z; X _|_ W | Y, Z; X _|_ W | Z")
    proof = implies(premises, claim).proof.to_dict()
    proof["steps"][line] |= change
    with pytest.raises(AssertionError):
        checker.check_proof(proof, premises, claim, positive=True)
