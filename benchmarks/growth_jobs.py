"""The jobs of the growth sweep: each with its usual size, and its work on `shapes.Inputs`."""

import contextlib
import io
import shlex
from itertools import islice

import indep
from indep.cli import command, main

LARGE = 1000  # for jobs that should be about linear
MEDIUM = 100  # for those with an answer for each pair, or a figure
SMALL = 10  # for those on a joint distribution, or on all that claims imply

GRAPH_ENDINGS = ("txt", "dagitty", "dot", "mmd", "graphml", "csv")
MODEL_ENDINGS = ("bif", "uai")

_LARGE = {
    "Graph, from text": lambda c: len(indep.Graph(c.text).nodes),
    "Graph, from networkx": lambda c: len(indep.Graph(c.networkx).nodes),
    "Graph, as text": lambda c: c.g,
    "Graph, to_networkx": lambda c: c.g.to_networkx(),
    "Graph, ancestors": lambda c: c.g.subgraph(c.g.ancestors("y")).kind,
    "Claim": lambda c: indep.Claim.parse(c.claim),
    "separated": lambda c: indep.separated(c.g, "x", "y", given=c.tenth),
    "reachable": lambda c: len(indep.reachable(c.g, "x", given=c.tenth)),
    "check": lambda c: indep.check(c.g, c.claim),
    "check, separated": lambda c: indep.check(
        c.g, indep.Claim("x", "y", indep.separator(c.g, "x", "y") or ())
    ),
    "check, repair": lambda c: indep.check(c.g, c.claim).repair(),
    "check, deterministic": lambda c: indep.check(c.having("deterministic"), "x _|_ y"),
    "check, selected": lambda c: indep.check(c.having("selected"), "x _|_ y"),
    "check, cyclic": lambda c: indep.check(c.as_kind("cyclic"), c.claim),
    "check, MAG": lambda c: indep.check(indep.Graph(c.g, kind="mag"), c.claim),
    "check, CPDAG": lambda c: indep.check(c.cpdag, c.claim),
    "check, plates": lambda c: indep.check(c.in_plates, "y[1] _|_ y[2] | x"),
    "check, time": lambda c: indep.check(c.in_time, "x[t] _|_ y[t-1]"),
    "check, all the past": lambda c: indep.check(c.in_time, "x[>t] _|_ y[<t] | x[t]"),
    "trails": lambda c: indep.trails(c.g, "x", "y", given=c.tenth),
    "active_trails": lambda c: indep.active_trails(c.g, "x", "y", given=c.tenth),
    "bayes_ball": lambda c: indep.bayes_ball(c.g, "x", given=c.tenth),
    "markov_blanket": lambda c: len(indep.markov_blanket(c.g, c.middle)),
    "markov_blanket, deterministic": lambda c: indep.markov_blanket(c.having("deterministic"), "y"),
    "explain_blanket": lambda c: indep.explain_blanket(c.g, c.middle),
    "explain_blanket, latent": lambda c: indep.explain_blanket(c.having("latent"), "y"),
    "explain_blanket, plates": lambda c: indep.explain_blanket(c.in_plates, "y[1]"),
    "explain_blanket, time": lambda c: indep.explain_blanket(c.in_time, "y[t]"),
    "separator": lambda c: indep.separator(c.g, "x", "y"),
    "separator, deterministic": lambda c: indep.separator(c.having("deterministic"), "x", "y"),
    "separator, time": lambda c: indep.separator(c.in_time, "x[t-2]", "y[t]"),
    "explain_separator, smallest": lambda c: indep.explain_separator(c.g, "x", "y", True),
    "separators": lambda c: indep.separators(c.g, "x", "y"),
    "independences, local": lambda c: indep.independences(c.g).limited(100),
    "independences, pairwise": lambda c: indep.independences(c.g, "pairwise").limited(100),
    "independences, global": lambda c: indep.independences(c.g, "global").limited(100),
    "independences, minimal": lambda c: indep.independences(c.g, "minimal").limited(100),
    "check_markov, graphs": lambda c: indep.check_markov(c.other, c.g),
    "moral_ancestral_graph": lambda c: indep.moral_ancestral_graph(c.g, "x", c.middle).kind,
    "maximal_cliques": lambda c: indep.maximal_cliques(c.g),
    "factorization": lambda c: indep.factorization(c.g),
    "factorization, plates": lambda c: indep.factorization(c.in_plates),
    "factorization, time": lambda c: indep.factorization(c.in_time),
    "parameter_count": lambda c: indep.parameter_count(c.g, 2).bit_length(),
    "unroll": lambda c: indep.unroll(c.in_time, 3),
    "cpdag": lambda c: indep.cpdag(c.g),
    "to_dag": lambda c: indep.to_dag(c.cpdag),
    "orient": lambda c: indep.orient(c.cpdag),
    "explain_orientation": lambda c: indep.explain_orientation(c.cpdag),
    "perfect_dag": lambda c: indep.perfect_dag(c.g),
    "equivalent": lambda c: indep.equivalent(c.g, c.other),
    "equivalent_dags": lambda c: list(islice(indep.equivalent_dags(c.g), 3)),
    "equivalent_dags, count": lambda c: indep.equivalent_dags(c.g).count().bit_length(),
    "equivalent_dags, sample": lambda c: indep.equivalent_dags(c.g).sample(3, seed=0),
    "latent_projection": lambda c: indep.latent_projection(c.g, c.tenth).kind,
    "adjusts": lambda c: indep.adjusts(c.g, c.middle, "y", given=["x"]),
    "adjustment_set": lambda c: indep.adjustment_set(c.g, c.middle, "y"),
    "adjustment_set, smallest": lambda c: indep.adjustment_set(c.g, c.middle, "y", smallest=True),
    "adjustment_set, optimal": lambda c: indep.adjustment_set(c.g, c.middle, "y", optimal=True),
    "adjustment_set, CPDAG": lambda c: indep.adjustment_set(c.cpdag, c.middle, "y"),
    "adjustment_sets": lambda c: indep.adjustment_sets(c.g, c.middle, "y"),
    "explain_adjustment": lambda c: indep.explain_adjustment(c.g, "x", "y", given=c.tenth),
    "instruments": lambda c: indep.instruments(c.g, c.middle, "y"),
    "front_door": lambda c: indep.front_door(c.g, c.middle, "y"),
    "draw, verdict": lambda c: indep.draw(indep.check(c.g, c.claim)).svg[:9],
    "confirm": lambda c: indep.confirm(c.g, f"x _|_ y | {c.middle}"),
}
for ending in GRAPH_ENDINGS:
    _LARGE[f"write, {ending}"] = lambda c, e=ending: indep.write(c.g, c.path(f"out.{e}"))
    _LARGE[f"read, {ending}"] = lambda c, e=ending: indep.read(c.file("g", e)).kind

_MEDIUM = {
    "moralize": lambda c: indep.moralize(c.g),
    "explain_moralization": lambda c: indep.explain_moralization(c.g, c.claim),
    "v_structures": lambda c: len(indep.v_structures(c.g)),
    "perfect_undirected": lambda c: indep.perfect_undirected(c.g),
    "mag": lambda c: indep.mag(c.having("latent")),
    "pag": lambda c: indep.pag(c.having("latent")),
    "compare": lambda c: indep.compare(c.g, c.other),
    "from_matrix": lambda c: indep.from_matrix(c.matrix).kind,
    "minimal_imap": lambda c: indep.minimal_imap(c.gaussian),
    "markov_boundary": lambda c: indep.markov_boundary(c.gaussian, "y"),
    "random_model": lambda c: repr(indep.random_model(c.g)),
    "BayesNet, query": lambda c: c.model.query("y"),
    "MarkovNet, sample": lambda c: len(c.model.sample(100, seed=0)),
    "Gaussian, sample": lambda c: len(c.gaussian.sample(100, seed=0)),
    "explain_query": lambda c: indep.explain_query(c.model, "y", given={"x": 0}),
    "check, model": lambda c: indep.check(c.model, f"x _|_ y | {c.middle}"),
    "check, Gaussian": lambda c: indep.check(c.gaussian, c.claim),
    "check, numbers": lambda c: indep.check(c.numbers, f"x _|_ y | {c.middle}"),
    "read_data": lambda c: indep.read_data(c.file("numbers", "csv")).shape,
    "implies": lambda c: indep.implies(c.premises, c.premises[0] if c.premises else c.claim),
    "draw": lambda c: indep.draw(c.g).svg[:9],
}
for ending in MODEL_ENDINGS:
    _MEDIUM[f"read_model, {ending}"] = lambda c, e=ending: repr(
        indep.read_model(c.file("model", e))
    )

_SMALL = {
    "audit, numbers": lambda c: indep.audit(c.other, c.numbers),
    "audit, categories": lambda c: indep.audit(c.other, c.categories),
    "check_markov, model": lambda c: indep.check_markov(c.g, c.model, "local"),
    "faithful": lambda c: indep.faithful(c.g, c.model, max_given=1),
    "compare_properties": lambda c: indep.compare_properties(c.g, c.model),
    "Factor": lambda c: c.model.joint().marginal(["x", "y"]),
    "closure": lambda c: indep.closure(c.premises).limited(100),
    "draw, steps": lambda c: len(indep.draw(indep.bayes_ball(c.g, "x", given=c.tenth)).frames),
    "explore": lambda c: len(indep.explore(c.g).html),
    "quiz": lambda c: indep.quiz(c.g),
}

# A word such as g.txt is a file of that input, and one that begins with out. is to be written.
_COMMANDS = {
    LARGE: """
        check g.txt CLAIM --repair; separated g.txt x y; reachable g.txt x; trails g.txt x y
        bayes-ball g.txt x; blanket g.txt y; separator g.txt x y; separators g.txt x y
        independences g.txt --limit 100; markov other.txt g.txt; cliques g.txt
        adjust g.txt MIDDLE y; cpdag g.txt; equivalent-dags g.txt --limit 3
        equivalent g.txt other.txt; to-dag cpdag.txt; perfect-dag g.txt; orient cpdag.txt
        project g.txt --latent MIDDLE; convert g.dot out.graphml; unroll in_plates.txt 3
        factorization g.txt; parameters g.txt 2; confirm g.txt "x _|_ y"
    """,
    MEDIUM: """
        moralize g.txt; v-structures g.txt; to-undirected g.txt; mag g.txt --latent MIDDLE
        pag g.txt --latent MIDDLE; compare g.txt other.txt; draw g.txt -o out.svg
        query model.bif y; sample model.bif 100 -o out.csv; minimal-imap model.bif
        test numbers.csv "x _|_ y"
    """,
    SMALL: """
        audit other.txt categories.csv; implies -f premises.txt CLAIM; closure -f premises.txt
        derive g.txt --from local; properties model.bif; faithful model.bif; boundary model.bif y
        explore g.txt -o out.html; quiz g.txt -o out.html
    """,
}
NO_INPUT = {"example", "example_model", "indep examples", "indep card"}


def _command(line):
    def word(c, text):
        what, dot, ending = text.partition(".")
        if dot:
            return c.path(text) if what == "out" else c.file(what, ending)
        return {"CLAIM": c.claim, "MIDDLE": c.middle}.get(text, text)

    def work(c):
        with contextlib.redirect_stderr(io.StringIO()):
            return main.run([*(word(c, text) for text in shlex.split(line)), "--json"])

    return work


JOBS = {
    name: (size, work)
    for size, jobs in ((LARGE, _LARGE), (MEDIUM, _MEDIUM), (SMALL, _SMALL))
    for name, work in jobs.items()
}
JOBS |= {
    f"indep {line.split()[0]}": (size, _command(line))
    for size, lines in _COMMANDS.items()
    for line in lines.strip().replace("\n", ";").split(";")
}


def uncovered():
    """The public functions and commands that have no job."""
    main.load_commands()
    functions = [name for name in dir(indep) if name.islower() and callable(getattr(indep, name))]
    public = [*functions, *(f"indep {name}" for name in command.COMMANDS)]
    timed = {name.partition(",")[0] for name in JOBS} | NO_INPUT
    return [name for name in public if name not in timed]
