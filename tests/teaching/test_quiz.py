"""Answer keys against the definitions, and the promises that a sheet makes."""

import base64
import json
import math
import os
import pickle
import re
import shutil
import subprocess
import sys
from collections import Counter
from itertools import combinations, product
from random import Random
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf import PdfReader

import indep
from indep import Graph, IndepError
from indep.teaching.drawings import Drawings
from indep.teaching.random_dags import random_dag
from tests import oracles
from tests.strategies import AWKWARD, graphs, with_roles

TOPICS = ["separation", "trails", "blanket", "moralization", "parameters", "equivalence"]
LEVELS = ["easy", "medium", "hard"]


def read(data):
    roles = {
        role: set(data.get(role, ())) for role in ("latent", "fixed", "deterministic", "selected")
    }
    edges = [tuple(edge) for edge in data["edges"]]
    return SimpleNamespace(nodes=data["nodes"], edges=edges, kind=data["kind"], **roles)


def adjacent(graph, u, v):
    return any({a, b} == {u, v} for a, _, b in graph.edges)


def parents(graph, node):
    return [u for u, mark, v in graph.edges if mark == "->" and v == node]


def same_separations(a, b):
    """Two DAGs agree when each implies the other's local statements."""

    def local(g, other):
        for v in g.nodes:
            rest = set(g.nodes) - oracles.descendants(g, v) - set(parents(g, v))
            yield oracles.separated(other, [v], rest, parents(g, v))

    return all(local(a, b)) and all(local(b, a))


def valid_by_regression(graph, x, y, given):
    at, random = graph.nodes.index, np.random.default_rng(0)
    weights = np.zeros((len(graph.nodes),) * 2)
    for u, _, v in graph.edges:
        weights[at(v), at(u)] = random.uniform(0.5, 1.5)
    effects = np.linalg.inv(np.eye(len(weights)) - weights)
    covariance, kept = effects @ effects.T, list(map(at, [x, *given]))
    slope = np.linalg.solve(covariance[np.ix_(kept, kept)], covariance[kept, at(y)])[0]
    return abs(slope - effects[at(y), at(x)]) < 1e-9


def right_answer(graph, problem):
    x, y, given = problem.get("x"), problem.get("y"), problem.get("given")
    match problem["topic"]:
        case "separation":
            return oracles.separated(graph, [x], [y], given)
        case "trails":
            return sorted(list(nodes) for nodes, _ in oracles.active_trails(graph, [x], [y], given))
        case "blanket":
            others = [node for node in oracles.observed(graph) if node != x]
            return sorted(
                v for v in others if not oracles.separated(graph, [x], [v], {*others} - {v})
            )
        case "moralization":
            asked = graph.nodes if x is None else [x, y, *given]
            kept = [node for node in graph.nodes if oracles.descendants(graph, node) & {*asked}]
            pairs = {p for node in kept for p in combinations(sorted(parents(graph, node)), 2)}
            return sorted(list(pair) for pair in pairs if not adjacent(graph, *pair))
        case "adjustment":
            return valid_by_regression(graph, x, y, given)
        case "equivalence":
            return same_separations(graph, read(problem["other"]))
        case "parameters":
            states = dict(problem["states"])
            if any(mark == "--" for _, mark, _ in graph.edges):
                return sum(
                    math.prod(states[node] - 1 for node in subset)
                    for subset in oracles.subsets(graph.nodes)
                    if subset and all(adjacent(graph, *pair) for pair in combinations(subset, 2))
                )
            return sum(
                (states[v] - 1) * math.prod(states[u] for u in parents(graph, v)) for v in states
            )


def check_trap(graph, problem):
    x, y, given = [problem["x"]], [problem["y"]], problem["given"]
    trails, active = oracles.all_trails(graph, x, y), oracles.active_trails(graph, x, y, given)
    # Only a collider blocks a trail when nothing is observed.
    colliders = {node for trail in active for node in oracles.blocked_at(graph, trail, ())}
    match problem["trap"]:
        case "descendant":
            assert any(
                oracles.separated(graph, x, y, {*given} - oracles.descendants(graph, node))
                for node in colliders - {*given}
            )
        case "second trail":
            assert min(len(t[0]) for t in trails) < min(len(t[0]) for t in active)
        case "opening evidence":
            assert any(oracles.separated(graph, x, y, {*given} - {z}) for z in colliders & {*given})
        case "blocked elsewhere":
            assert not active
            assert any(
                {*oracles.blocked_at(graph, t, ())} - {*oracles.blocked_at(graph, t, given)}
                for t in trails
            )


def check_key(sheet, member=None):
    key = json.loads(sheet.to_json())
    asked = set()
    for problem in key["problems"]:
        graph, answer = member or read(key["graphs"][problem["graph"]]), problem["answer"]
        if problem["topic"] == "moralization":
            answer = list(map(sorted, answer))
        assert (sorted(answer) if isinstance(answer, list) else answer) == right_answer(
            graph, problem
        )
        if problem["trap"]:
            check_trap(graph, problem)
        asked.add((str(graph), problem["question"], str(problem.get("other"))))
    assert len(asked) == len(key["problems"])
    assert [problem["number"] for problem in key["problems"]] == list(range(1, len(asked) + 1))
    tally = Counter(p["answer"] for p in key["problems"] if isinstance(p["answer"], bool))
    assert abs(tally[True] - tally[False]) <= 1
    return key["problems"]


@pytest.mark.parametrize("difficulty", LEVELS)
def test_keys_of_many_seeds_agree_with_the_oracle(difficulty):
    traps = {"opening evidence"}
    if difficulty != "easy":
        traps |= {"descendant", "second trail", "blocked elsewhere"}
    for seed in range(20):
        problems = check_key(indep.quiz(seed=seed, difficulty=difficulty))
        assert len(problems) == 12
        assert {problem["topic"] for problem in problems} == set(TOPICS)
        assert {problem["trap"] for problem in problems} == traps | {None}


@settings(max_examples=60)
@given(graphs(latent=True) | graphs(["dag"]), st.integers(), st.sampled_from(LEVELS))
def test_keys_for_any_graph(graph, seed, difficulty):
    check_key(indep.quiz(graph, seed=seed, difficulty=difficulty))


def test_a_class_of_dags_is_answered_like_its_members():
    asia = indep.example("asia")
    problems = check_key(indep.quiz(indep.cpdag(asia), questions=24), asia)
    assert {problem["topic"] for problem in problems} == set(TOPICS) - {"trails"}


@pytest.mark.parametrize("topic", [*TOPICS, "adjustment"])
def test_a_long_sheet_on_one_topic(topic):
    problems = check_key(indep.quiz(questions=25, topics=topic, difficulty="easy"))
    assert [problem["topic"] for problem in problems] == [topic] * 25


def test_position_does_not_tell_the_answer():
    sheets = [indep.quiz(indep.example("asia"), seed=seed).problems for seed in range(20)]
    for k in range(6):
        assert {sheet[k].answer for sheet in sheets} == {True, False}
    assert {sheet[0].answer == sheet[1].answer for sheet in sheets} == {True, False}


def test_harder_sheets_observe_more_and_have_longer_trails():
    def effort(difficulty):
        sheets = (
            indep.quiz(indep.example("asia"), seed=s, difficulty=difficulty) for s in range(5)
        )
        verdicts = [p.solved for s in sheets for p in s.problems if p.topic == "separation"]
        lengths = [len(verdict.witness.edges) for verdict in verdicts if not verdict]
        return sum(len(verdict.claim.given) for verdict in verdicts), sum(lengths)

    for easy, medium, hard in zip(*map(effort, LEVELS), strict=True):
        assert easy < medium < hard


@pytest.mark.parametrize("graph", [None, indep.example("student")])
def test_each_seed_gives_another_variant(graph):
    variants = {str(indep.quiz(graph, seed=seed)).partition("\n")[2] for seed in range(-5, 10)}
    assert len(variants) == 15


def test_the_same_seed_gives_the_same_sheet_whatever_the_hash_seed():
    script = "import indep; print(ascii(indep.quiz(seed=4).render('tex', solutions=True)))"
    here = ascii(indep.quiz(seed=4).render("tex", solutions=True))
    for hash_seed in "12":
        env = os.environ | {"PYTHONHASHSEED": hash_seed}
        assert (
            subprocess.check_output([sys.executable, "-c", script], env=env).decode().strip()
            == here
        )


def test_random_graphs_join_only_neighbours_and_never_point_up():
    for seed in range(50):
        graph = random_dag(9, 11, Random(seed))
        at = {n: complex(*map(float, a["pos"].split(","))) for n, a in graph.attributes.items()}
        assert (len(at), len(graph.edges)) == (9, 11)
        assert all(abs(u - v) > 1.99 for u, v in combinations(at.values(), 2))
        assert all(
            abs(at[v] - at[u]) < 2.01 and at[v].imag >= at[u].imag for u, _, v in graph.edges
        )
        assert all(oracles.all_trails(graph, ["A"], [node]) for node in graph.nodes[1:])


def test_a_small_graph_gives_what_it_has_unless_a_number_was_asked_for():
    assert len(indep.quiz("A -> B -> C", topics="separation").problems) == 2
    with pytest.raises(IndepError, match="gives 2 different questions"):
        indep.quiz("A -> B -> C", topics="separation", questions=3)


def test_a_sheet_explains_dashed_nodes_if_it_has_any():
    for format in ("tex", "html"):
        assert "are latent" in indep.quiz("A <- U -> B -> C; U [latent]").render(format)
        assert "are latent" not in indep.quiz("A <- U -> B -> C").render(format)


def test_a_sheet_for_graded_work_holds_no_answers():
    sheet = indep.quiz(seed=1, marking=False)
    for format in ("tex", "html"):
        assert not re.search(r"collider|co-parent|Yes|No\.|<form", sheet.render(format))
        assert sheet.render(format, solutions=True).count("The trap") >= 4


def test_with_several_graphs_each_question_names_its_own():
    for k, part in enumerate(indep.quiz(questions=18).parts, 1):
        assert all(f"graph {k}" in problem.question for problem in part.problems.values())


@settings(max_examples=40)
@given(with_roles().filter(lambda graph: len(graph.observed) > 2))
def test_roles_count_in_the_key(graph):
    try:
        sheet = indep.quiz(graph, topics=["separation", "trails"])
    except IndepError as error:
        assert "gives 0 different" in str(error)
        return
    for problem in sheet.to_dict()["problems"]:
        answer = problem["answer"]
        assert (sorted(answer) if isinstance(answer, list) else answer) == right_answer(
            graph, problem
        )
    assert Graph(str(sheet).split("Graph 1: ")[1].split("\n")[0]) == graph


def test_a_study_gets_questions_on_its_own_effect():
    study = "x -> m -> y; x <- c -> y; x -> k <- y; x [exposure]; y [outcome]"
    asked = [p for p in check_key(indep.quiz(study)) if p["topic"] == "adjustment"]
    assert {(p["x"], p["y"]) for p in asked} == {("x", "y")}


def test_a_lecturers_own_claims_come_first_and_are_not_asked_again(cli, tmp_path):
    (file := tmp_path / "claims.txt").write_text("not D _|_ I | L\nD, G _|_ S | I\n")
    problems = json.loads(cli("quiz", "student", "-f", file, "--json").out)["problems"]
    assert [(p["question"], p["answer"]) for p in problems[:2]] == [
        ("Does the graph imply D ⊥ I | L?", False),
        ("Does the graph imply D, G ⊥ S | I?", True),
    ]
    assert len({problem["question"] + str(problem.get("other")) for problem in problems}) == 12
    with pytest.raises(IndepError, match="at least 2"):
        indep.quiz("a -> b -> c", claims=["a _|_ c", "a _|_ b"], questions=1)
    with pytest.raises(IndepError, match="need the graph"):
        indep.quiz(claims="a _|_ c")


@pytest.mark.parametrize("name", ["student", "burglary", "asia"])
def test_questions_on_numbers_agree_with_the_joint_table(name):
    model = indep.example_model(name)
    worlds = [
        dict(zip(model.states, each, strict=True)) for each in product(*model.states.values())
    ]

    def chance(event):
        return sum(
            math.prod(f[tuple(world[v] for v in f.variables)] for f in model.factors.values())
            for world in worlds
            if event.items() <= world.items()
        )

    assert {p.topic for p in indep.quiz(model).problems} >= {"posterior"}
    for problem in indep.quiz(model, topics=["posterior", "explaining-away"], questions=6).problems:
        event, given = {problem.about["x"]: problem.about["state"]}, dict(problem.about["given"])
        before = chance(event | given) / chance(given)
        if problem.topic == "posterior":
            assert problem.answer == pytest.approx(before)
        else:
            given |= dict([problem.about["learned"]])
            after = chance(event | given) / chance(given)
            assert problem.answer == ("falls" if after < before else "rises")


def test_a_moodle_bank_has_what_its_importer_reads(tmp_path):
    graph = Graph('"a<b" -> "c&d" <- e -> f; "c&d" -> g')
    sheet = indep.quiz(graph, title="Week 1/2")
    assert sheet.save(tmp_path / "bank.xml") == [str(tmp_path / "bank.xml")]
    category, *questions = ElementTree.parse(tmp_path / "bank.xml").getroot()
    assert category.findtext("category/text") == "$course$/top/Week 1//2, variant 0"
    grades = [0, *(sign * 100 / k for k in range(1, 11) for sign in (1, -1))]
    for question, problem in zip(questions, sheet.problems, strict=True):
        assert question.findtext("name/text")
        for field in (question.find("questiontext"), question.find("generalfeedback")):
            html = field.findtext("text")
            assert len(field.find("text")) == 0  # the importer takes only a string there
            assert "a<b" not in html
            files = {file.get("name"): base64.b64decode(file.text) for file in field.iter("file")}
            assert set(re.findall(r'@@PLUGINFILE@@/([^"]+)', html)) == set(files) != set()
            assert all(ElementTree.fromstring(svg).tag.endswith("svg") for svg in files.values())
        shares = {a.findtext("text"): float(a.get("fraction")) for a in question.iter("answer")}
        assert all(min(abs(share - grade) for grade in grades) < 0.001 for share in shares.values())
        assert sum(share for share in shares.values() if share > 0) == pytest.approx(100, abs=0.01)
        if isinstance(problem.answer, bool):
            assert (question.findtext("single"), shares["Yes"]) == ("true", 100 * problem.answer)
        elif problem.topic == "parameters":
            assert (question.get("type"), shares) == ("numerical", {str(problem.answer): 100})
        else:
            assert question.findtext("single") == "false"
            assert sum(share > 0 for share in shares.values()) == max(len(problem.answer), 1)


def test_a_quiz_pickles():
    sheet = indep.quiz(indep.example_model("student"))
    html = sheet.render("html")
    assert pickle.loads(pickle.dumps(sheet)).render("html") == html


def test_a_sheet_and_its_solutions_are_written_all_or_none(tmp_path):
    (tmp_path / "sheet.tex").write_text("old")
    (tmp_path / "sheet-solutions.tex").mkdir()
    with pytest.raises(IndepError, match="sheet-solutions"):
        indep.quiz(questions=1).save(tmp_path / "sheet.tex")
    assert (tmp_path / "sheet.tex").read_text() == "old"


def test_text_uses_the_labels_of_the_figure():
    graph = Graph('a -> b <- c; b -> d; a [label="Age"]')
    text = indep.quiz(graph, topics="separation").render("html", solutions=True)
    assert "Age</" in text
    assert "<i>a</i>" not in text
    assert "nor a descendant" in text


@pytest.mark.parametrize(
    ("graph", "options", "cause"),
    [
        ("A", {}, "at least two"),
        ([(k, k + 1) for k in range(40)], {}, "limit of 40 nodes"),
        (None, {"questions": 0}, "at least 1"),
        (None, {"questions": 201}, "limit of 200"),
        (None, {"seed": "x"}, "whole number"),
        (None, {"difficulty": "harder"}, "did you mean 'hard'"),
        (None, {"topics": ["blankets"]}, "did you mean 'blanket'"),
        (None, {"theme": "pink"}, "unknown theme"),
        ("A -- B -- C", {"topics": "moralization"}, "does not suit"),
        ("A -> B -> C", {"topics": "posterior"}, "needs a Bayesian network"),
        ("A -> B", {"topics": "separation"}, "gives 0 different"),
        ("A -> B -- C <- D", {}, "stands for no DAG"),
    ],
)
def test_refusals(graph, options, cause):
    with pytest.raises(IndepError, match=cause):
        indep.quiz(graph, **options)


def test_command(cli, tmp_path):
    options = ["--seed", 3, "--topics", "separation,blanket", "--questions", 5]
    run = cli("quiz", "asia", *options, "-o", tmp_path / "week.html", "--json")
    sheet = indep.quiz(
        indep.example_model("asia"), seed=3, topics=["blanket", "separation"], questions=5
    )
    assert (run.status, json.loads(run.out)) == (0, sheet.to_dict())
    for name, solutions in (("week.html", False), ("week-solutions.html", True)):
        assert (tmp_path / name).read_text("utf-8") == sheet.render("html", solutions=solutions)
    assert cli("quiz", "asia", *options).out.strip() == str(sheet)
    assert "The trap" in cli("quiz", "--solutions").out
    assert ".tex or .html" in cli("quiz", "-o", tmp_path / "sheet.pdf").err


def compiled(file):
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not on PATH")
    words = [
        "pdflatex",
        "-interaction=nonstopmode",
        "-halt-on-error",
        "-no-shell-escape",
        file.name,
    ]
    run = subprocess.run(words, cwd=file.parent, capture_output=True, errors="replace")
    assert run.returncode == 0, run.stdout[-1500:]
    assert "Overfull" not in run.stdout
    return [page.extract_text() for page in PdfReader(file.with_suffix(".pdf")).pages]


def test_a_sheet_compiles_to_one_page_and_its_solutions_are_all_there(tmp_path):
    sheet = indep.quiz(seed=2, difficulty="hard")
    sheet.save(tmp_path / "sheet.tex")
    (page,) = compiled(tmp_path / "sheet.tex")
    solutions = "\n".join(compiled(tmp_path / "sheet-solutions.tex"))
    for text in (page, solutions):
        assert set(re.findall(r"(\d+)\. ?[A-Z]", text)) >= set(map(str, range(1, 13)))
    assert solutions.count("Yes.") == solutions.count("No.") == 4


def test_awkward_names_compile_and_a_long_solution_runs_over_pages(tmp_path):
    names = [name for name in AWKWARD if name != "苔"]  # which needs LuaLaTeX and a font
    graph = Graph([(names[k // 2 - 1], name) for k, name in enumerate(names) if k > 1])
    sheet = indep.quiz(graph, topics=["parameters", "blanket"], questions=2, title=r"50% \end{x}")
    sheet.save(tmp_path / "sheet.tex")
    text = "".join(compiled(tmp_path / "sheet-solutions.tex"))
    assert "</script>" in text
    assert r"50%\end{x}" in text.replace(" ", "")


def test_a_sheet_with_tables_compiles(tmp_path):
    indep.quiz(indep.example_model("student")).save(tmp_path / "sheet.tex")
    for name in ("sheet.tex", "sheet-solutions.tex"):
        assert "0.08" in "".join(compiled(tmp_path / name))


def test_time_runs_to_the_right_on_a_sheet():
    series = indep.unroll("z[t-1] -> z[t] -> x[t]", 4)
    picture = Drawings(series, "light").plain(series).picture
    assert picture.width > picture.height
