"""`separated` on plates and time, beside the same questions to a DAG of the same size."""

from functools import partial
from random import Random

import indep
from benchmarks.graphs import seeded_dag
from benchmarks.harness import job, network_path, race

TIMES = 4
COPIES = 3


def in_time(dag, random):
    """A third of the arrows take a step of time, and a fifth of the nodes have a memory."""
    edges = [
        (f"{u}[t-1]" if random.random() < 1 / 3 else f"{u}[t]", f"{v}[t]") for u, _, v in dag.edges
    ]
    edges += [(f"{v}[t-1]", f"{v}[t]") for v in dag.nodes if random.random() < 1 / 5]
    return indep.Graph(edges, nodes=[f"{v}[t]" for v in dag.nodes])


def in_plates(dag):
    """The later two thirds of the nodes are in a plate, and the last third in a second too."""
    order = dag.topological_order()
    plates = {v: {"plate": "D,N"[: 2 * (3 * k // len(order)) - 1]} for k, v in enumerate(order)}
    return indep.Graph(dag, attributes=dict(list(plates.items())[(len(order) + 2) // 3 :]))


def templates():
    yield "hmm", indep.example("hmm")
    yield "lags 23, 24", indep.Graph("X[t-23] -> X[t]; Y[t-24] -> Y[t]; X[t] -> Y[t]")
    yield "topic model", indep.example("topic_model")
    dags = {name: indep.read(network_path(name)) for name in ("alarm", "andes", "munin")}
    seeded = {
        "deep 300": seeded_dag(300, (1, 4), 50),
        "shallow 3,000": seeded_dag(3000, (0, 5), 3000),
    }
    for name, dag in (*dags.items(), *seeded.items()):
        yield f"{name} in time", in_time(dag, Random(0))
        yield f"{name} in plates", in_plates(dag)


def at_time(node):
    """The template's name for a node of an unrolling in time."""
    variable, _, time = node[:-1].rpartition("[")
    return f"{variable}[t{int(time) - TIMES:+}]".replace("+0", "")


def later(steps, node):
    variable, _, time = node[:-1].rpartition("[")
    return f"{variable}[{int(time) + steps}]"


@job("templates", target=0.34)  # at most three times the cost
def separated():
    """The timed DAG starts at time 1, so the answers are compared with a much longer one."""
    for name, template in templates():
        unrolled = indep.unroll(template, TIMES if template.temporal else COPIES)
        dag = indep.Graph(unrolled.edges, nodes=unrolled.nodes)  # without roles, which is fastest
        nodes, random = [node for node in dag.nodes if node not in unrolled.fixed], Random(0)
        picks = (random.sample(nodes, random.randint(2, 7)) for _ in range(500))
        # As when they are typed, names equal the graph's own strings but are other objects.
        plain = [(x, y, given) for x, y, *given in (map("".join, pick) for pick in picks)]
        named = at_time if template.temporal else str
        asked = [(named(x), named(y), list(map(named, given))) for x, y, given in plain]

        def answers(graph, questions, separated=indep.separated):
            return [separated(graph, x, y, given=given) for x, y, given in questions]

        def same(ours, _, template=template, plain=plain):
            if not template.temporal:
                return ours == answers(indep.unroll(template, COPIES + 1), plain)
            length = 600 if len(template.nodes) < 10 else 40
            long, shift = indep.unroll(template, length), partial(later, length - TIMES)
            return ours == answers(
                long, [(shift(x), shift(y), list(map(shift, z))) for x, y, z in plain]
            )

        answers(template, asked)
        ours, peer = partial(answers, template, asked), partial(answers, dag, plain)
        yield race(name, ours, {"indep on a DAG": peer}, units=len(plain), same=same, memory=False)
