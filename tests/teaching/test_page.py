"""The tables in a page, and what `explore` refuses."""

import base64
import gzip
import json
import re
from html import unescape
from itertools import combinations

import pytest
from hypothesis import given, settings

import indep
from indep import Claim, Graph, IndepError, TooLargeError
from tests import oracles
from tests.strategies import graphs

TWELVE = "A -> B -> C -> D -> E -> F; A -> G -> H -> C; H -> I -> J -> F; K -> I; K -> L -> E"


def tables(page):
    packed = re.search(r'<script id="data"[^>]*>(.*?)</script>', page.html)[1]
    return json.loads(gzip.decompress(base64.b64decode(packed)))


def plain(html):
    return "".join(unescape(re.sub("<[^>]*>", "", html)).split())


def look_up(data, name, key, nodes):
    evidence = sum(1 << data["observable"].index(node) for node in nodes)
    return data[name]["list"][data[name]["table"][key][evidence]]


def check_every_answer(graph, page, oracle_graph=None):
    data, number, count = tables(page), graph.nodes.index, 0
    for x, y in combinations(page.askable, 2):
        for z in oracles.subsets(node for node in page.observable if node not in (x, y)):
            seen, count = list(map(number, z)), count + 1
            holds = oracles.separated(oracle_graph or graph, [x], [y], z)
            answer = look_up(data, "verdicts", f"{number(x)},{number(y)}", seen)
            assert answer["holds"] == holds
            for u, v in ((x, y), (y, x)):
                assert (
                    number(v) in look_up(data, "reaches", f"{number(u)}", seen)["nodes"]
                ) != holds
            claim = Claim([x], [y], z)
            shown = str(claim) + answer["finding"] + answer["why"]
            assert plain(shown) == "".join(str(indep.check(graph, claim)).split())
            assert set(answer["layers"]) <= set(data["layers"])
    assert count == page.questions


@settings(max_examples=30)
@given(graphs(size=(2, 6), latent=True))
def test_every_answer_is_the_oracles_and_every_reason_the_librarys(graph):
    check_every_answer(graph, indep.explore(graph))


def test_a_class_of_dags_answers_like_its_members():
    dag = Graph("a -> c <- b; a -> d <- b; c -> d; e -> a")
    cpdag = indep.cpdag(dag)
    check_every_answer(cpdag, indep.explore(cpdag), dag)


def test_only_some_nodes():
    graph = Graph(TWELVE)
    check_every_answer(graph, indep.explore(graph, observe=[*"FCJA"], ask=[*"KAD"]))
    check_every_answer(graph, indep.explore(graph, observe=[]))


def test_twelve_nodes_take_less_than_a_megabyte():
    page = indep.explore(TWELVE)
    assert page.questions == 66 * 2**10
    assert len(page.html.encode()) < 1_000_000


def test_the_same_graph_gives_the_same_bytes():
    assert indep.explore(indep.example("asia")).html == indep.explore(indep.example("asia")).html


def test_latent_nodes_are_observable_only_on_request():
    graph = "A <- U -> B; U [latent]"
    assert indep.explore(graph).observable == ("A", "B")
    assert indep.explore(graph, observe="U").observable == ("U",)


@pytest.mark.parametrize("size", [15, 40, 100])
def test_a_large_graph_is_told_what_fits(size):
    chain = Graph([(k, k + 1) for k in range(size - 1)])
    with pytest.raises(TooLargeError, match="--observe 0 1 2") as error:
        indep.explore(chain)
    room = int(re.search(r"room for (\d+)", str(error.value))[1])
    indep.explore(chain, observe=range(size - room, size))
    with pytest.raises(TooLargeError):
        indep.explore(chain, observe=range(room + 1))
    indep.explore(chain, observe=range(14), ask=range(14, size)[:6] if size > 15 else [0, 14])


@pytest.mark.parametrize(
    ("graph", "options", "cause"),
    [
        ("A", {}, "at least two nodes"),
        ([(k, k + 1) for k in range(100)], {}, "at most 100 nodes"),
        ("A -> B", {"observe": "C"}, "unknown node 'C'"),
        ("A -> B", {"theme": "pink"}, "unknown theme"),
        ("A -> B", {"direction": "up"}, "unknown direction"),
        ("A -> B -> C", {"claim": "A, B _|_ C"}, "one node"),
        ("A -> B -> C", {"claim": "A _|_ C | B", "observe": "A"}, "B can't be observed"),
        ("A -> B -> C", {"claim": "A _|_ C", "ask": ["A", "B"]}, "C can't be asked"),
        ("A -> B -- C <- D", {}, "stands for no DAG"),
    ],
)
def test_refusals(graph, options, cause):
    with pytest.raises(IndepError, match=cause):
        indep.explore(graph, **options)


def test_command(cli, tmp_path):
    file = tmp_path / "page.html"
    run = cli("explore", "student", "D _|_ S | L", "--observe", "G,L", "-o", file, "--json")
    assert run.status == 0
    assert json.loads(run.out)["observe"] == ["G", "L"]
    page = indep.explore(indep.example("student"), "D _|_ S | L", observe=["G", "L"])
    assert file.read_text(encoding="utf-8") == page.html


def test_command_needs_an_html_file(cli, tmp_path):
    assert "-o page.html" in cli("explore", "student").err
    assert ".html" in cli("explore", "student", "-o", tmp_path / "page.svg").err
    assert not list(tmp_path.iterdir())
