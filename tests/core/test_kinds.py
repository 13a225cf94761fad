"""Every cell of the table of jobs and kinds. Run this file to renew the table in the manual."""

from pathlib import Path

import numpy as np
import pytest

import indep
from indep import Claim, Graph
from indep.core.kinds import JOBS, TRAITS, traits

PAGE = Path(__file__).parents[2] / "docs" / "kinds.md"

# For each trait: its heading in the manual, and a graph in which a and c are not adjacent.
SAMPLES = {
    "dag": ("DAG", "a -> b -> c; d -> b"),
    "undirected": ("`--`", "a -- b -- c; d -- b"),
    "partly-directed": ("PDAG", "a -> b <- d; b -> c; d -- e"),
    "admg": ("ADMG", "a -> b -> c; d <-> b"),
    "mag": ("MAG", "mag { a -> b -> c; d <-> b }"),
    "pag": ("PAG", "a o-> b -> c; d o-> b"),
    "cyclic": ("Cyclic", "cyclic { a -> b -> c; b -> d -> b }"),
    "linear-cyclic": ("Linear cyclic", "linear-cyclic { a -> b -> c; b -> d -> b }"),
    "fixed": ("Fixed", "a -> b -> c; d -> b; d [fixed]"),
    "selected": ("Selected", "a -> b -> c; b -> d; d [selected]"),
    "deterministic": ("Determin.", "a -> b -> c; b -> d; d [deterministic]"),
    "plates": ("Plates", 'a -> b -> c; b -> d; d [plate="N"]'),
    "plate-parents": ("Out of a plate", 'a -> b -> c; d -> b; d [plate="N"]'),
    "time": ("Time", "a -> b[t] -> c[t]; b[t-1] -> b[t]"),
}


def rows_for(graph):
    random = np.random.default_rng(0)
    return {node: random.integers(2, size=60) for node in graph.nodes}


def sizes_for(graph):
    return 3 if graph.plates else None


def joint_for(graph):
    return indep.Factor(dict.fromkeys(graph.nodes, 2), np.ones([2] * len(graph.nodes)))


# For each job, the public functions that it stands for, called on a graph and two of its nodes.
CALLS = {
    "check": {
        "separated": lambda g, x, y: indep.separated(g, x, y),
        "check": lambda g, x, y: indep.check(g, Claim(x, y)),
    },
    "reachable": {"reachable": lambda g, x, y: indep.reachable(g, x)},
    "trails": {"trails": indep.trails, "active_trails": indep.active_trails},
    "bayes_ball": {"bayes_ball": lambda g, x, y: indep.bayes_ball(g, x)},
    "markov_blanket": {
        "markov_blanket": lambda g, x, y: indep.markov_blanket(g, y),
        "explain_blanket": lambda g, x, y: indep.explain_blanket(g, y),
    },
    "separator": {"separator": indep.separator, "explain_separator": indep.explain_separator},
    "separators": {"separators": indep.separators},
    "independences": {"independences": lambda g, x, y: indep.independences(g, "minimal")},
    "check_markov": {"check_markov": lambda g, x, y: indep.check_markov(g, g)},
    "faithful": {
        "faithful": lambda g, x, y: indep.faithful(g, joint_for(g)),
        "compare_properties": lambda g, x, y: indep.compare_properties(g, joint_for(g)),
    },
    "moralize": {
        "moralize": lambda g, x, y: indep.moralize(g),
        "moral_ancestral_graph": indep.moral_ancestral_graph,
    },
    "maximal_cliques": {"maximal_cliques": lambda g, x, y: indep.maximal_cliques(g)},
    "factorization": {"factorization": lambda g, x, y: indep.factorization(g)},
    "parameter_count": {
        "parameter_count": lambda g, x, y: indep.parameter_count(g, 2, sizes=sizes_for(g))
    },
    **{
        name: {name: lambda g, x, y, name=name: getattr(indep, name)(g)}
        for name in (
            "v_structures", "cpdag", "equivalent_dags", "orient", "to_dag", "perfect_undirected",
            "latent_projection", "mag", "pag", "random_model", "explore",
        )
    },
    "equivalent": {"equivalent": lambda g, x, y: indep.equivalent(g, g)},
    "compare": {"compare": lambda g, x, y: indep.compare(g, g)},
    "adjustment": {
        "adjusts": indep.adjusts,
        "adjustment_set": indep.adjustment_set,
        "adjustment_sets": indep.adjustment_sets,
        "explain_adjustment": indep.explain_adjustment,
    },
    "instruments": {"instruments": indep.instruments},
    "front_door": {"front_door": indep.front_door},
    "confirm": {"confirm": lambda g, x, y: indep.confirm(g, Claim(x, y))},
    "audit": {"audit": lambda g, x, y: indep.audit(g, rows_for(g))},
    "draw": {"draw": lambda g, x, y: indep.draw(g).svg},
    "quiz": {"quiz": lambda g, x, y: indep.quiz(g, questions=1)},
}  # fmt: skip


def takes(job, trait):
    return JOBS[job].isdisjoint(traits(Graph(SAMPLES[trait][1])))


def test_every_job_and_trait_has_its_sample():
    assert (CALLS.keys(), SAMPLES.keys()) == (JOBS.keys(), TRAITS.keys())
    assert all(trait in traits(Graph(text)) for trait, (_, text) in SAMPLES.items())


@pytest.mark.parametrize("trait", SAMPLES)
@pytest.mark.parametrize("job", CALLS)
def test_a_job_answers_or_says_that_it_has_no_meaning(job, trait):
    graph = Graph(SAMPLES[trait][1])
    for call in CALLS[job].values():
        arguments = graph, "a", "c[t]" if trait == "time" else "c"
        if takes(job, trait):
            assert str(call(*arguments))
        else:
            with pytest.raises(indep.IndepError, match="is not defined for"):
                call(*arguments)


def table():
    """Jobs that take the same graphs share a row."""
    rows = {}
    for job in JOBS:
        cells = tuple("✓" if takes(job, trait) else "" for trait in SAMPLES)
        rows.setdefault(cells, []).extend(f"`{name}`" for name in CALLS[job])
    lines = [["Job", *(heading for heading, _ in SAMPLES.values())], ["---"] * (len(SAMPLES) + 1)]
    lines += ([", ".join(names), *cells] for cells, names in rows.items())
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def test_the_manual_shows_the_table():
    assert table() in PAGE.read_text(encoding="utf-8"), "run python -m tests.core.test_kinds"


if __name__ == "__main__":
    PAGE.write_text(PAGE.read_text("utf-8").partition("| Job |")[0] + table(), "utf-8")
