"""The same answers as dagitty's R package, where `Rscript` has it."""

import json
import shutil
import subprocess
from random import Random

import pytest

import indep
from tests.adjustment.linear import studies

SCRIPT = """
library(dagitty)
answer <- function(q) {
  g <- dagitty(q$graph); x <- unlist(q$x); y <- unlist(q$y)
  sets <- adjustmentSets(g, x, y, effect = q$effect, max.results = 200)
  valid <- lapply(q$sets, function(z) isAdjustmentSet(g, as.character(unlist(z)), x, y))
  list(sets = unname(lapply(sets, as.list)), valid = valid)
}
asked <- jsonlite::fromJSON(readLines(file("stdin")), simplifyVector = FALSE)
cat(jsonlite::toJSON(lapply(asked, answer), auto_unbox = TRUE))
"""


@pytest.fixture(scope="module")
def dagitty():
    def run(script, text=""):
        return subprocess.run(["Rscript", "-e", script], input=text, capture_output=True, text=True)

    if not shutil.which("Rscript") or run("library(dagitty)").returncode:
        pytest.skip("Rscript with the package dagitty is not on the PATH")
    return lambda questions: json.loads(run(SCRIPT, json.dumps(questions) + "\n").stdout)


def compare(dagitty, questions):
    """Each question is (graph, x, y, effect). dagitty can judge sets only for the total effect."""
    random, asked = Random(0), []
    for graph, x, y, effect in questions:
        code = {node: f"v{k}" for k, node in enumerate(graph.nodes)}
        lines = [
            *code.values(),
            *(f"{code[u]} {m.replace('o', '@')} {code[v]}" for u, m, v in graph.edges),
        ]
        lines += (
            f"{code[v]} [{role}]" for role in ("latent", "selected") for v in getattr(graph, role)
        )
        kind = {"admg": "dag", "cpdag": "pdag"}.get(graph.kind, graph.kind)
        rest = [node for node in graph.observed if node not in x + y]
        sets = [[v for v in rest if random.random() < share] for share in (0, 0.3, 0.6)]
        asked.append(
            {
                "graph": f"{kind} {{ {'; '.join(lines)} }}",
                "x": [code[v] for v in x],
                "y": [code[v] for v in y],
                "effect": effect,
                "sets": [[code[v] for v in z] for z in sets if effect == "total"],
            }
        )
    found = 0
    for (graph, x, y, effect), question, answer in zip(
        questions, asked, dagitty(asked), strict=True
    ):

        def named(codes, nodes=graph.nodes):
            return frozenset(nodes[int(code[1:])] for code in codes)

        ours = set(indep.adjustment_sets(graph, x, y, effect=effect))
        assert ours == set(map(named, answer["sets"])), (graph, x, y, effect)
        valid = [indep.adjusts(graph, x, y, given=named(z)) for z in question["sets"]]
        assert valid == answer["valid"], (graph, x, y)
        found += bool(ours)
    assert 0 < found < len(questions)


def test_the_published_models(dagitty, shared):
    random, questions = Random(0), []
    for path in sorted((shared / "corpus" / "dagitty").iterdir()):
        graph = indep.read(path)
        said = graph.attributes
        pairs = [[[v for v in said if flag in said[v]] for flag in ("exposure", "outcome")]]
        causes = [(x, y) for y in graph.observed for x in graph.ordered(graph.ancestors([y]))]
        pairs += (
            [[x], [y]] for x, y in random.sample(causes, min(2, len(causes))) if x in graph.observed
        )
        effects = ["total"] if graph.selected else ["total", "direct"]
        questions += ((graph, x, y, effect) for x, y in pairs if x and y for effect in effects)
    compare(dagitty, questions)


def test_random_graphs_with_selection_and_their_classes(dagitty):
    questions = []
    for dag, x, y, rest in studies(15, 7, latent=0.15):
        questions += (
            (graph, x, y, "total")
            for graph in (
                indep.Graph(dag, selected=rest[:1]),
                indep.cpdag(indep.Graph(dag.edges, nodes=dag.nodes)),
                indep.mag(dag),
                indep.pag(dag),
            )
            if graph.kind != "undirected"
        )
    compare(dagitty, questions)
