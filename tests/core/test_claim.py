import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import indep
from indep import Claim, Graph
from indep.core.claim import parse_claims
from tests.strategies import AWKWARD


@pytest.mark.parametrize(
    "text",
    [
        "A, B _|_ C | D, E",
        "B,A_|_C|E,D",
        "C _||_ {A, B} given {D E}",
        "(A, B ⟂ C | D, E)",
        "(A, B) ⫫ C ∣ (D, E)",
        r"$\{A, B\} \perp\!\!\!\perp C \mid D, E$",
        r"\[ A, B \bot C \:\vert\: D, E \\ \]",
        "# title\rA, B _|_ C | D, E",
        " A , 'B' ⊥ “C” GIVEN D, E  # a comment\n",
    ],
)
def test_spellings(text):
    assert Claim.parse(text) == Claim(["A", "B"], "C", {"D", "E"})


@pytest.mark.parametrize(
    "text", ["A _|_ B", "A _|_ B |", "A _|_ B | {}", "A ⊥ B | ∅", r"A ⊥ B \mid \emptyset"]
)
def test_nothing_given(text):
    assert Claim.parse(text) == Claim("A", "B")


@pytest.mark.parametrize("text", ["not A _|_ B", "NOT (A _|_ B)", r"A \not\perp B", "A ⊥\u0338B"])
def test_negation(text):
    assert Claim.parse(text) == ~Claim("A", "B") != Claim("A", "B")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "expected one claim"),
        ("A _|_ B; A _|_ C", "column 10: expected one claim"),
        ("A | B", r"column 3: expected _\|_"),
        ("A _|_", "column 6: expected a name"),
        ("A _|_ B C", "put commas between names"),
        ("A _|_ B | C | D", "column 13"),
        ('A _|_ "B', "double quotes"),
        ("A _|_ A", "on both sides"),
        ("A _|_ B | A", "both asked about and given"),
        ("{} _|_ B", "at least one variable"),
        ("A _|_ B # first\rC _|_ D", "line 2, column 1: expected one claim"),
        ("A _|_ B | C#1, D", "found '#'"),
        ("A _|_ B, C.", "column 10: drop the full stop"),
        ("A _|_ B, ..., Z", "write out the names"),
        (r"A \nperp B", "nperp"),
        (None, "expected text"),
    ],
)
def test_bad_claims(text, message):
    with pytest.raises(indep.IndepError, match=message):
        Claim.parse(text)


@given(
    st.lists(st.sampled_from(AWKWARD) | st.text(), min_size=2, max_size=5, unique=True),
    st.booleans(),
)
def test_text_parses_back(names, negated):
    claim = Claim(names[0], names[1:3], names[3:], negated=negated)
    assert Claim.parse(str(claim)) == claim == pickle.loads(pickle.dumps(claim))
    assert "\x1b" not in str(claim)


@given(st.text(alphabet='AB_|{}(),"\\ \nnot⊥;#', max_size=20))
def test_any_text_gives_claims_or_an_error_with_its_place(text):
    try:
        claims = parse_claims(text)
    except indep.IndepError as error:
        assert str(error).startswith("line ")
    else:
        assert all(claim.x and claim.y for claim in claims)


def test_a_file_of_claims_names_the_bad_line():
    assert len(parse_claims("# Sheet 1\r\n\r\nA _|_ B\r\nnot A _|_ C; B _|_ C\r\n")) == 3
    with pytest.raises(indep.IndepError, match=r"line 2, column 1: 'A' is on both sides"):
        parse_claims("A _|_ B\nA _|_ A")


@pytest.mark.parametrize("name", ["pct.", "...", "\u0338x", "C#"])
def test_names_that_need_quotes_parse_back(name):
    assert Claim.parse(str(Claim("A", name))) == Claim("A", name)


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_pickling(protocol):
    for claim in Claim(0, [(1, 2)], negated=1), Claim.parse("not B, A _|_ C"):
        back = pickle.loads(pickle.dumps(claim, protocol))
        assert (back.parts, back.negated) == (claim.parts, True)


def test_text_is_refused_where_it_could_name_two_nodes():
    graph = Graph([(0, 1), (1, 2), (1, "1")])
    with pytest.raises(indep.IndepError, match="could be two nodes"):
        indep.check(graph, "0 _|_ 2 | 1")
    assert indep.check(graph, Claim(0, 2, 1)).holds
    assert not indep.check(graph, Claim(0, 2, "1")).holds
    assert not indep.check(graph, "0 _|_ 2").holds


def test_text_names_nodes_by_their_str():
    graph = Graph([(0, 1), (1, (2, 3))])
    assert indep.check(graph, '0 _|_ "(2, 3)" | 1').claim == Claim(0, [(2, 3)], 1)
    assert str(Claim({"x10", "x2"}, 0)) == "x2, x10 ⊥ 0"


def test_too_much_text_is_refused():
    with pytest.raises(indep.TooLargeError, match="limit of 8,000,000 characters"):
        Claim.parse("A _|_ B\n" * 1_000_001)


@pytest.mark.parametrize(
    "text",
    [
        "d-sep(p; q | r)",
        "I(p;q|r)",
        "I(p; q | r) = 0",
        "dsep(p, q | r)",
        "I_G({p}, {q} | {r})",
        "(p ⫫ q) | r",
        "p _II_ q | r",
        r"p \perp_{G} q \mid r",
        r"p \perp\!\!\!\perp_{\mathcal{G}} q \mid r",
        r"p \indep q \given r",
        "p is independent of q given r",
        "p is d-separated from q given r",
        "p and q are conditionally independent given r",
    ],
)
def test_the_ways_that_people_spell_a_claim(text):
    assert Claim.parse(text) == Claim("p", "q", "r")
    assert indep.check(text, "q _|_ p | r").holds


def test_a_claim_in_words_can_be_negated():
    denied = Claim("p", "q", negated=True)
    assert Claim.parse("p is not independent of q") == denied
    assert Claim.parse("p and q are not independent") == Claim.parse("not I(p; q)") == denied


@pytest.mark.parametrize(
    "text", ["I(x, z, y)", "I({x}, {z}, {y})", "I({x}, z, y)", "I(p; q) = 0.3", "I(p; q"]
)
def test_an_ambiguous_call_is_refused(text):
    with pytest.raises(indep.ParseError):
        Claim.parse(text)


def test_indices_have_one_spelling():
    claim = Claim.parse('X[t - 1] _|_ w[1, 2] | "a b"[t+0]')
    assert claim == Claim("X[t-1]", "w[1,2]", "a b[t]")
    assert Claim.parse(str(claim)) == claim


def test_a_claim_may_use_a_label_that_only_one_node_has():
    graph = indep.Graph("R [label=Rain]; M [label=R]; a [label=twin]; b [label=twin]; R -> M -> a")
    assert Claim.parse("Rain _|_ a | M").on(graph) == Claim("R", "a", "M")
    assert Claim.parse("R _|_ a").on(graph) == Claim("R", "a")
    with pytest.raises(indep.UnknownNameError):
        Claim.parse("twin _|_ R").on(graph)
