"""`indep adjust`, and its figures."""

import csv
import json

import pytest

import indep
from indep.adjustment.front_door import explain_front_door
from indep.figures.views import view_of
from indep.figures.views.adjustment import controls_card
from tests.adjustment.linear import studies
from tests.figures import svgs

STUDY = "X [exposure]; Y [outcome]; X -> M -> Y; X <- A <- C -> Y; P -> Y"
CONFOUNDED = "Z -> X -> M -> Y; X <-> Y"


def test_with_only_a_file_it_lists_the_sets_or_judges_the_marked_one(cli, tmp_path):
    file = tmp_path / "study.dagitty"
    file.write_text(f"dag {{ {STUDY} }}")
    assert cli("adjust", file)[:2] == (
        0,
        "Minimal adjustment sets for the total effect of X on Y:\n  {A}\n  {C}\n",
    )
    for marked, status in (("C", 0), ("M", 1), ("P", 1)):
        file.write_text(f"dag {{ {STUDY}; {marked} [adjusted] }}")
        run = cli("adjust", file)
        assert run.status == status and run.out.startswith(f"Adjusting for {{{marked}}}")
        assert run.out.endswith("  {A}\n  {C}\n")
        assert json.loads(cli("adjust", file, "--json").out)["sets"] == [["A"], ["C"]]
        assert cli("adjust", file, "--every").status == 0
        assert cli("adjust", file, "--given", "A").status == 0


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        ([STUDY, "--given"], 1, "Without adjustment"),
        ([STUDY, "--given", "A,P"], 0, "Adjusting for {A, P} identifies"),
        ([STUDY, "M", "Y"], 0, "{X}"),
        ([STUDY, "X,P", "M,Y", "--given", "C"], 0, "effect of X, P on Y, M"),
        ([STUDY, "--effect", "direct"], 0, "{M, A}\n  {M, C}\nThis assumes a linear model"),
        ([STUDY, "--smallest", "--exclude", "A"], 0, "A smallest set is {C}."),
        ([STUDY, "--optimal"], 0, "The optimal set is {C, P}.\n"),
        ([STUDY, "--optimal", "--exclude", "C"], 0, "no set need be the most precise"),
        ([STUDY, "--include", "M"], 1, "M is a mediator"),
        ([STUDY, "--exclude", "A", "C"], 1, "C  fork, excluded"),
        ([STUDY, "--limit", "1"], 0, "stops at the limit of 1"),
        ([STUDY, "--given", "C", "--limit", "1"], 0, "and 3 more covariates"),
        ([STUDY, "--given", "C", "--latex"], 0, r"{$M$} & {mediator} & {no} & {must be out}"),
        ([STUDY, "--given", "C", "--methods"], 0, "identified by adjusting for C"),
        ([STUDY, "--given", "M", "--methods"], 1, "does not identify"),
        ([CONFOUNDED, "X", "Y", "--optimal"], 1, "an instrument identifies it: Z"),
        ([CONFOUNDED, "X", "Y", "--instruments"], 0, "\n  Z\n"),
        ([CONFOUNDED, "X", "Y", "--instruments", "--exclude", "Z"], 1, "none"),
        ([CONFOUNDED, "X", "Y", "--front-door"], 0, "front-door set {M}"),
        ([CONFOUNDED, "X", "Y", "--front-door", "--exclude", "M"], 1, "No front-door set"),
        (["X -> Y -> S; S [selected]", "X", "Y", "--given"], 1, "causal odds ratio"),
        (["X -> Y", "X", "Y", "--kind", "mag"], 1, "not visible"),
    ],
)
def test_answers(cli, words, status, said):
    run = cli("adjust", *words)
    assert run.status == status and said in run.out
    run = cli("adjust", *words, "--json")
    assert run.status == status and json.loads(run.out)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["X -> Y"], "name the exposure"),
        (["X -> Y", "X"], "name the outcome"),
        ([STUDY, "--given", "Q"], "unknown node 'Q'"),
        ([STUDY, "--given", "C", "--smallest"], "--smallest can't be used with --given"),
        ([STUDY, "--given", "--exclude", "A"], "--exclude can't be used with --given"),
        ([STUDY, "--front-door", "--effect", "direct"], "can't be used with --front-door"),
        ([STUDY, "--latex"], "about one set"),
        ([STUDY, "--optimal", "--latex", "--methods"], "can't be used with --latex"),
    ],
)
def test_what_it_would_have_to_ignore_is_refused(cli, words, message):
    run = cli("adjust", *words)
    assert run.status == 2 and message in run.err


def test_the_table_is_whole_and_its_names_stay_text(cli, tmp_path):
    graph = STUDY + '; "=1+1" -> Y; ' + "; ".join(f"n{k} -> X" for k in range(60))
    assert cli("adjust", graph, "--given", "C", "--table", tmp_path / "t.csv").status == 0
    header, *rows = csv.reader((tmp_path / "t.csv").read_text().splitlines())
    assert header[:2] == ["covariate", "role"] and len(rows) == 65
    assert rows[0] == ["C", "confounder", "yes", "needed in this set", ""]
    assert not any(row[0].startswith("=") for row in rows)


def test_the_odds_ratio_is_lost_when_selection_depends_on_the_exposure_too():
    assert not indep.explain_adjustment("X -> Y -> S <- X; S [selected]", "X", "Y").odds_ratio


def bands(result):
    (scene,) = view_of(result).panels
    found = {}
    for band in scene.bands:
        found.setdefault(band.style, set()).update(u + v for u, _, v in band.edges)
    return scene, found


def test_the_figure_tells_causal_open_and_blocked_trails_apart():
    verdict = indep.explain_adjustment(STUDY + "; X <- B -> Y", "X", "Y", given="C")
    scene, found = bands(verdict)
    assert found == {"causal": {"XM", "MY"}, "biasing": {"BX", "BY"}, "blocked": {"AX", "CA", "CY"}}
    assert scene.blockers == ["C"] and "given" in scene.looks["C"]
    assert len(indep.draw(verdict).frames) == 3  # the causal trails, the fork at B, and the whole
    assert "biasing, open" in svgs.texts(indep.draw(verdict))


def test_every_result_of_every_kind_of_graph_is_drawn_on_edges_that_the_graph_has():
    for dag, x, y, rest in studies(25, several=False, latent=0.15):
        cpdag = indep.cpdag(indep.Graph(dag.edges, nodes=dag.nodes))
        for graph in (dag, cpdag, indep.pag(dag), indep.Graph(dag, selected=rest[-1])):
            verdict = indep.explain_adjustment(graph, x, y, given=rest[:-2])
            results = [
                verdict,
                verdict.repair(),
                verdict.covariates,
                indep.instruments(graph, x, y),
            ]
            results += [indep.adjustment_sets(graph, x, y, include=rest[:-3])]
            results += [] if graph.selected else [explain_front_door(graph, x, y)]
            for scene in (scene for result in results for scene in view_of(result).panels):
                assert {e for band in scene.bands for e in band.edges} <= set(scene.graph.edges)


def test_the_card_has_good_neutral_and_bad_controls():
    card = controls_card()
    verdicts = [str(scene.caption).partition(":")[0] for scene in card.panels]
    assert verdicts == ["good"] * 3 + ["neutral"] * 3 + ["bad"] * 6
    assert "Descendant of a mediator" in svgs.texts(indep.draw(card))
