"""Commands that put a question to a graph."""

from argparse import Namespace

import indep
from indep.cli.command import (
    AS_MODEL,
    CLAIM,
    CLAIMS,
    GIVEN,
    GRAPH,
    LIMIT,
    SEED,
    TABLE,
    TOLERANCE,
    Output,
    X,
    Y,
    argument,
    command,
    node_option,
    switch,
)
from indep.cli.inputs import as_asked, limited, load_claims, load_graph, load_source, nodes
from indep.core.blocks import Block, lead
from indep.core.claim import Claim
from indep.core.graph import Graph, Node, as_graph
from indep.core.results import Report
from indep.errors import IndepError

CONSTRAINTS = (
    node_option("--include", "nodes that must be in the set"),
    node_option("--exclude", "nodes that must stay out"),
)


def _question(args: Namespace) -> tuple[Graph, list[Node], list[Node]]:
    graph = load_graph(args.graph)
    return graph, nodes(graph, args.x), nodes(graph, args.y)


@command(
    "questions",
    GRAPH,
    *CLAIMS,
    switch("--repair", "for a claim that fails, say what to add to or drop from its given nodes"),
    AS_MODEL,
    *TABLE,
    TOLERANCE,
    example='indep check student "D _|_ S | L" -o why.svg',
)
def check(args: Namespace) -> object:
    """Does the graph imply these claims? Says why.

    Exits with 1 if any claim fails, so a file of claims can be checked in CI.
    """
    if args.repair and (args.numbers or args.rows or args.weights):
        raise IndepError("--repair works on the graph, so it can't be used with --as-model")
    source, options = load_source(args.graph, args)
    report = indep.check(source, load_claims(args), **options)
    result = as_asked(report, args)
    if not args.repair:
        return result
    failed = (v.claim for v in report.violations if v.claim and not v.claim.negated)
    repairs = [indep.check(as_graph(source), claim).repair() for claim in failed]
    lines: list[Block] = []
    for repair in repairs:
        opening = repair.original.phrase() + ". " if isinstance(result, Report) else ""
        lines += lead(opening, repair.blocks())
    facts = {**result.to_dict(), "repairs": [repair.to_dict() for repair in repairs]}
    return Output([*result.blocks(), *lines], facts, result, result.holds)


@command("questions", GRAPH, X, Y, GIVEN, example="indep separated student D S --given I L")
def separated(args: Namespace) -> object:
    """The same as check, with the three sets as arguments."""
    graph, x, y = _question(args)
    return indep.check(graph, Claim(x, y, nodes(graph, args.given)))


@command("questions", GRAPH, X, GIVEN, example="indep reachable student D --given L")
def reachable(args: Namespace) -> object:
    """The nodes that an active trail joins to X."""
    from indep.structure.bayes_ball import Reach
    from indep.structure.question import Question

    graph = load_graph(args.graph)
    x, given = nodes(graph, args.x), nodes(graph, args.given)
    found = indep.reachable(graph, x, given=given)
    return Reach(Question.of(graph, x, (), given), found)


@command(
    "questions",
    GRAPH,
    X,
    Y,
    GIVEN,
    switch("--active", "only the active trails"),
    LIMIT,
    example="indep trails asia smoke dysp --given either",
)
def trails(args: Namespace) -> object:
    """The trails from X to Y, and why each is active or blocked."""
    graph, x, y = _question(args)
    find = indep.active_trails if args.active else indep.trails
    return limited(find(graph, x, y, given=nodes(graph, args.given)), args)


@command("questions", GRAPH, X, GIVEN, example="indep bayes-ball student D --given L")
def bayes_ball(args: Namespace) -> object:
    """Bayes-ball from X, move by move, with the requisite nodes."""
    graph = load_graph(args.graph)
    return indep.bayes_ball(graph, nodes(graph, args.x), given=nodes(graph, args.given))


@command(
    "questions",
    GRAPH,
    argument("x", nargs="+", metavar="X", help="a node, or several"),
    example="indep blanket student I",
)
def blanket(args: Namespace) -> object:
    """The Markov blanket of X, with the role of each member."""
    graph = load_graph(args.graph)
    return indep.explain_blanket(graph, nodes(graph, args.x))


@command(
    "questions",
    GRAPH,
    X,
    Y,
    switch("--smallest", "a set with the fewest nodes"),
    *CONSTRAINTS,
    example="indep separator asia tub dysp --exclude xray",
)
def separator(args: Namespace) -> object:
    """A minimal set to condition on, to separate X from Y.

    Exits with 1 if there is none.
    """
    graph, x, y = _question(args)
    include, exclude = nodes(graph, args.include), nodes(graph, args.exclude)
    return indep.explain_separator(graph, x, y, args.smallest, include=include, exclude=exclude)


@command("questions", GRAPH, X, Y, *CONSTRAINTS, LIMIT, example="indep separators asia tub dysp")
def separators(args: Namespace) -> object:
    """Every minimal set that separates X from Y.

    Exits with 1 if there is none.
    """
    graph, x, y = _question(args)
    include, exclude = nodes(graph, args.include), nodes(graph, args.exclude)
    return limited(indep.separators(graph, x, y, include=include, exclude=exclude), args)


@command(
    "questions",
    GRAPH,
    CLAIM,
    switch("--numbers", "also show P(X | Z) beside P(X | Y, Z) from random tables"),
    argument("--samples", type=int, metavar="N", help="also draw N rows and test them"),
    SEED,
    example='indep confirm student "D _|_ I | L"',
)
def confirm(args: Namespace) -> object:
    """Decide a claim by exact arithmetic on random parameters."""
    graph = load_graph(args.graph)
    return indep.confirm(
        graph, args.claim, seed=args.seed, numbers=args.numbers, samples=args.samples
    )
