"""What the tests in both browsers share: putting many questions to the page's own search."""

import json
from itertools import combinations, permutations
from random import Random

import indep
from indep import Claim, Graph
from indep.structure.trails import Trail
from indep.structure.verdict import check_graph
from tests import oracles
from tests.strategies import every_dag, every_undirected

# For each case, the text is read as if it were typed, and each question is answered in words.
SOLVE = """cases => JSON.stringify(JSON.parse(cases).map(([text, questions]) => {
    const graph = text === null ? data.graph : checked(fromText(text));
    const number = (name) => graph.nodes.findIndex((node) => node.name === name);
    const name = (node) => graph.nodes[node].name;
    const plain = (parts) => element("p", {}, parts).textContent;
    return questions.map(([x, y, given]) => {
        const answer = solve(graph, number(x), number(y), given.map(number));
        const told = (trail, junctions) => ({
            nodes: [x, ...trail.path.map((step) => name(step.to))],
            marks: trail.path.map((step) => [step.leaves, step.arrives]),
            line: trailLine(graph, trail).textContent,
            reasons: junctions.map((j) => [name(j.node), plain(reasonAt(graph, answer, j))]),
        });
        return {
            reached: answer.reached.map(name),
            witness: answer.witness && told(answer.witness, answer.witness.junctions),
            blocked: answer.blocked.map((trail) => told(trail, [trail.blocker])),
        };
    });
}))"""


def every_question(graph):
    return [
        (x, y, list(given))
        for x, y in combinations(graph.nodes, 2)
        for given in oracles.subsets(n for n in graph.observed if n not in (x, y))
    ]


def four_node_cases():
    """Every DAG and undirected graph, and each DAG again with one set of <-> edges in turn."""
    pairs, dags = list(combinations("abcd", 2)), every_dag(4)
    spouses = [[(u, "<->", v) for u, v in some] for some in oracles.subsets(pairs)]
    mixed = [Graph([*g.edges, *spouses[k % 64]], nodes=g.nodes) for k, g in enumerate(dags)]
    return [(g, every_question(g)) for g in dags + every_undirected(4) + mixed]


def large_cases(count):
    """With <-> edges and every role."""
    for seed in range(count):
        random = Random(seed)
        nodes = [f"v{k}" for k in range(random.choice([8, 30, 300]))]
        marks = random.choice([["->"], ["->"] * 5 + ["<->"], ["--"]])
        edges = [
            (random.choice(nodes[max(0, k - 12) : k]), random.choice(marks), nodes[k])
            for k in range(1, len(nodes))
            for _ in range(random.choice([1, 1, 2]))
        ]
        roles = ["latent", "fixed", "selected", *(["deterministic"] if "->" in marks else [])]
        chosen = {role: random.sample(nodes, random.randrange(len(nodes) // 4)) for role in roles}
        graph = Graph(edges, nodes=nodes, **(chosen if seed % 2 else {}))
        questions = []
        for x, y in random.sample(list(permutations(nodes[:40], 2)), 15):
            others = [node for node in graph.observed if node not in (x, y)]
            questions.append((x, y, random.sample(others, random.randrange(len(others) // 3 + 1))))
        yield graph, questions


def compare_with_python(evaluate, cases, typed=True):
    cases = list(cases)
    put = json.dumps([(str(g) if typed else None, questions) for g, questions in cases])
    answers = json.loads(evaluate(SOLVE, put))
    for (graph, questions), found in zip(cases, answers, strict=True):
        for (x, y, given), answer in zip(questions, found, strict=True):
            verdict = check_graph(graph, Claim(x, y, given))
            assert set(answer["reached"]) == indep.reachable(graph, x, given=given)
            assert (answer["witness"] is None) == verdict.holds
            if witness := answer["witness"]:
                trail = _in_python(verdict, witness)
                assert trail.active
                longer = len(trail.nodes) - len(verdict.witness.nodes)
                assert longer == 0 or (
                    longer < 0 and graph.kind == "cyclic"
                )  # Python's need not be shortest
            else:
                assert bool(answer["blocked"]) == bool(verdict.blocking.trails)
                assert not any(_in_python(verdict, each).active for each in answer["blocked"])


def _in_python(verdict, told):
    """The page's trail, which must be one of the graph's and be told in the library's words."""
    graph, nodes = verdict.graph, told["nodes"]
    ports = [
        2 * graph.nodes.index(node) + mark
        for k, marks in enumerate(told["marks"])
        for node, mark in zip(nodes[k : k + 2], marks, strict=True)
    ]
    trail = Trail(verdict.question, tuple(ports))
    assert len(set(nodes)) == len(nodes)
    assert set(trail.edges) <= set(graph._oriented.edges)
    assert len(nodes) > 40 or told["line"] == trail.path()
    junctions = {junction.node: junction for junction in trail.junctions}
    for node, reason in told["reasons"]:
        own = junctions[node]
        if own.descent:  # of two descendants that are equally near, either may be named
            assert reason.startswith("collider, opened by its")
            assert reason.split()[-1] in verdict.question.known
        else:
            assert reason == str(own)
    return trail
