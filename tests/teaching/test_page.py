"""What `explore` takes and refuses."""

import json

import pytest

import indep
from indep import IndepError


def test_alarm_is_small_and_any_node_can_be_observed(shared):
    page = indep.explore(indep.read(shared / "networks" / "alarm.bif.gz"))
    assert len(page.observable) == 37
    assert len(page.html.encode()) < 200_000


def test_the_same_graph_gives_the_same_bytes():
    assert indep.explore(indep.example("asia")).html == indep.explore(indep.example("asia")).html


def test_latent_nodes_are_observable_only_on_request():
    graph = "A <- U -> B; U [latent]"
    assert indep.explore(graph).observable == ("A", "B")
    assert indep.explore(graph, observe="U").observable == ("U",)


@pytest.mark.parametrize(
    ("graph", "options", "cause"),
    [
        ("A", {}, "at least two nodes"),
        ([(k, k + 1) for k in range(2000)], {}, "2,000 nodes on a clickable page"),
        ("X[t-1] -> X[t]", {}, "unroll"),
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
