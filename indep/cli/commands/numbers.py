"""Commands that compute with the numbers of a model."""

from argparse import Namespace
from collections.abc import Collection
from typing import Any

import indep
from indep import limits
from indep.cli.command import (
    GRAPH,
    SEED,
    TABLE,
    TOLERANCE,
    Output,
    argument,
    command,
    node_option,
    switch,
)
from indep.cli.inputs import load_distribution, load_graph, nodes
from indep.core import words
from indep.core.blocks import Block, Sentence, Table
from indep.core.cells import guarded
from indep.core.distribution import Model
from indep.core.graph import Graph, Node
from indep.core.progress import track
from indep.errors import IndepError
from indep.io import files

MODEL = argument("model", metavar="MODEL", help="a model file, an example's name, or - for stdin")
X = argument("x", nargs="+", metavar="X", help="a variable, or several")
EVIDENCE = argument(
    "--given", nargs="*", action="extend", default=[], metavar="NAME=STATE", help="the evidence"
)
GRAPH_AND_MODEL = (
    GRAPH,
    argument("model", nargs="?", metavar="MODEL", help="the distribution (default: GRAPH's own)"),
    *TABLE,
    TOLERANCE,
)


def _model(args: Namespace) -> Any:
    return load_distribution(args.graph if args.model is None else args.model, args)


def _graph_and_model(args: Namespace) -> tuple[Graph, Any]:
    if args.model is None and (args.rows or args.weights):
        raise IndepError("give the file of rows as MODEL, after GRAPH")
    model = _model(args)
    own = args.model is None and isinstance(model, Model)
    return model.graph if own else load_graph(args.graph), model


def _tolerance(args: Namespace) -> dict[str, Any]:
    return {} if args.tolerance is None else {"tolerance": args.tolerance}


def _variables(model: Any, names: list[str]) -> list[Node]:
    return nodes(Graph(nodes=model.variables), names)


def _evidence(model: Any, pairs: list[str]) -> dict[str, str]:
    """From words such as `G=g3` or `G=g3,D=d1`. A state may itself hold `=` or a comma."""
    known = set(map(str, model.variables))
    given: dict[str, str] = {}
    for word in pairs:
        pieces = [piece.strip() for piece in word.split(",") if piece.strip()]
        for pair in pieces if all("=" in piece for piece in pieces) else [word]:
            name, state = _split(pair, known)
            if given.setdefault(name, state) != state:
                raise IndepError(f"{name} is given as both {given[name]} and {state}")
    return given


def _split(pair: str, known: Collection[str]) -> tuple[str, str]:
    signs = [place for place, char in enumerate(pair) if char == "="]
    if not signs:
        raise IndepError(f"evidence is written NAME=STATE, as in G=g3, not {pair!r}")
    place = next((place for place in signs if pair[:place].strip() in known), signs[0])
    return pair[:place].strip(), pair[place + 1 :].strip()


def _discrete(model: Any) -> Any:
    if isinstance(model, indep.Gaussian):
        raise IndepError("this needs a discrete model, not a Gaussian")
    return model


@command(
    "numbers",
    MODEL,
    X,
    EVIDENCE,
    switch("--steps", "show the answer as each observation arrives, and name the reasoning"),
    *TABLE,
    example="indep query student I --given G=g3 D=d1 --steps",
)
def query(args: Namespace) -> object:
    """The exact distribution of X given the evidence."""
    from indep.models import explain_query

    model = _discrete(_model(args))
    x, given = _variables(model, args.x), _evidence(model, args.given)
    steps = explain_query(model, x, given=given) if args.steps or args.output else None
    if args.steps:
        return steps
    posterior = model.query(x, given=given)
    return Output(posterior.blocks(), {"given": given, "posterior": posterior.to_dict()}, steps)


@command(
    "numbers",
    argument("graph", metavar="MODEL", help="a model file or an example; with --random, a graph"),
    argument("n", type=int, metavar="N", help="the number of rows"),
    EVIDENCE,
    switch("--gibbs", "Gibbs sampling, which fits any size but gives correlated rows"),
    argument("--burn-in", type=int, metavar="N", help="sweeps to discard (200)"),
    argument("--thin", type=int, metavar="N", help="sweeps between rows (1)"),
    argument(
        "--random",
        choices=("discrete", "gaussian"),
        help="take MODEL as a graph, and draw its parameters at random",
    ),
    argument("--states", type=int, metavar="K", help="states of a random model (2)"),
    argument("-o", "--output", metavar="FILE", help="write the CSV to a file"),
    *TABLE,
    SEED,
    example="indep sample student 1000 -o rows.csv",
    figure=False,
)
def sample(args: Namespace) -> object:
    """Draw rows from a model, as CSV."""
    if args.states is not None and args.random != "discrete":
        raise IndepError("--states is only for --random discrete")
    if args.random and (args.rows or args.weights):
        raise IndepError("--random takes a graph, so it can't be used with --rows or --weights")
    if args.random:
        states = 2 if args.states is None else args.states
        model = indep.random_model(load_graph(args.graph), states, seed=args.seed, kind=args.random)
    else:
        model = load_distribution(args.graph, args)
    options: dict[str, Any] = (
        {"given": _evidence(_discrete(model), args.given)} if args.given else {}
    )
    sweeps = {key: vars(args)[key] for key in ("burn_in", "thin") if vars(args)[key] is not None}
    if args.gibbs:
        _discrete(model)
        options |= {"method": "gibbs", **sweeps}
    elif sweeps:
        raise IndepError("--burn-in and --thin are only for --gibbs")
    fitting = limits.SAMPLE_VALUES.most // max(1, len(model.variables))
    advice = f"draw at most {fitting:,} rows at a time, with different seeds"
    limits.SAMPLE_VALUES.check(args.n * len(model.variables), advice)
    rows = model.sample(args.n, seed=args.seed, **options)
    if args.output is not None:
        files.write_file(args.output, _csv(rows))
        summary = f"Wrote {words.count(len(rows), 'row')} to {args.output}."
        return Output([Sentence(summary)], {"file": args.output, "count": len(rows)})
    if args.json:
        return Output("", {"columns": list(rows), "rows": rows.to_numpy(object).tolist()})
    return Output(_csv(rows).removesuffix("\n"), {})


def _csv(rows: Any) -> str:
    """A name or state that a spreadsheet would run as a formula gets a leading apostrophe."""

    def as_text(cell: Any) -> Any:
        return guarded(cell) if isinstance(cell, str) else cell

    rows = rows.rename(columns=as_text)
    for name in rows.select_dtypes("category"):
        rows[name] = rows[name].map(as_text)
    step = 1 + 200_000 // max(1, rows.shape[1])
    starts = range(0, max(1, len(rows)), step)
    return "".join(
        rows.iloc[start : start + step].to_csv(index=False, header=not start, lineterminator="\n")
        for start in track(starts, "writing", len(starts))
    )


@command("numbers", *GRAPH_AND_MODEL, example="indep properties local_not_global")
def properties(args: Namespace) -> object:
    """The pairwise, local and global Markov properties of a distribution, side by side."""
    return indep.compare_properties(*_graph_and_model(args), **_tolerance(args))


@command(
    "numbers",
    *GRAPH_AND_MODEL,
    argument("--max-given", type=int, metavar="N", help="condition on at most N nodes"),
    example="indep faithful xor",
)
def faithful(args: Namespace) -> object:
    """Which independences of a distribution does the graph miss?

    Exits with 1 if it misses any, and with 3 if --max-given left that open.
    """
    graph, model = _graph_and_model(args)
    return indep.faithful(graph, model, max_given=args.max_given, **_tolerance(args))


@command(
    "numbers",
    MODEL,
    node_option("--order", "all the variables, for a DAG in this order"),
    *TABLE,
    TOLERANCE,
    example="indep minimal-imap student --order L S G I D",
)
def minimal_imap(args: Namespace) -> object:
    """A minimal I-map of a distribution: undirected, or the DAG for an order."""
    model = _model(args)
    order = _variables(model, args.order) or None
    return indep.minimal_imap(model, order, **_tolerance(args))


@command("numbers", MODEL, X, *TABLE, TOLERANCE, example="indep boundary student I")
def boundary(args: Namespace) -> object:
    """The Markov boundary of X in a distribution, and whether it is unique."""
    model = _model(args)
    return indep.markov_boundary(model, _variables(model, args.x), **_tolerance(args))


@command(
    "numbers",
    argument("name", nargs="?", metavar="NAME", help="show this example's graph and tables"),
    example="indep examples student",
    figure=False,
)
def examples(args: Namespace) -> object:
    """List the built-in examples, or show one."""
    from indep.examples import EXAMPLES

    if args.name is None:
        rows = [
            (name, each.summary if each.has_numbers else f"{each.summary} (graph only)")
            for name, each in EXAMPLES.items()
        ]
        listed = [
            {"name": name, "summary": e.summary, "has_numbers": e.has_numbers}
            for name, e in EXAMPLES.items()
        ]
        return Output([Table(rows)], {"examples": listed})
    graph, entry = indep.example(args.name), EXAMPLES[args.name]
    parts: list[Block] = [Sentence(f"{entry.summary}."), Sentence(str(graph))]
    facts: dict[str, Any] = {"name": args.name, "summary": entry.summary, "graph": graph.to_dict()}
    if entry.has_numbers:
        model = indep.example_model(args.name)
        parts += [Sentence(), *model.blocks()]
        facts["model"] = model.to_dict()
    return Output(parts, facts)
