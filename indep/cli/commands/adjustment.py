"""The command that says what to adjust for."""

from argparse import Namespace
from typing import TYPE_CHECKING

import indep
from indep.cli.command import GRAPH, LIMIT, Output, argument, command, node_option, switch
from indep.cli.inputs import limited, load_graph, nodes
from indep.core.blocks import Block, Sentence
from indep.core.graph import Graph, Node
from indep.core.phrases import braced
from indep.errors import IndepError
from indep.io import files

if TYPE_CHECKING:
    from indep.adjustment.sets import AdjustmentSets
    from indep.adjustment.verdict import AdjustmentVerdict

_JOBS = ("given", "every", "smallest", "optimal", "instruments", "front_door")
_OF_ONE_SET = ("table", "latex", "methods")
_SHOWN_SETS = 10  # beside the verdict on the marked set


@command(
    "adjustment",
    GRAPH,
    argument("x", nargs="?", metavar="X", help="the exposures (default: those marked [exposure])"),
    argument("y", nargs="?", metavar="Y", help="the outcomes (default: those marked [outcome])"),
    argument(
        "--given",
        nargs="*",
        action="extend",
        metavar="NODE",
        help="judge this set, which may be empty (default: the nodes marked [adjusted])",
    ),
    argument("--effect", choices=("total", "direct"), default="total", help="default: total"),
    switch("--every", "list every minimal set, even if some nodes are marked [adjusted]"),
    switch("--smallest", "a set with the fewest nodes"),
    switch("--optimal", "the set that gives the most precise estimate"),
    node_option("--include", "nodes that must be in the set"),
    node_option("--exclude", "nodes that must stay out"),
    switch("--instruments", "list the instruments instead"),
    switch("--front-door", "find a front-door set instead"),
    argument("--table", metavar="FILE", help="write the table of covariates as CSV"),
    switch("--latex", "print the table of covariates as LaTeX"),
    switch("--methods", "print a paragraph for a methods section"),
    LIMIT,
    example="indep adjust asia lung dysp --given smoke",
)
def adjust(args: Namespace) -> object:
    """What to adjust for, to estimate the effect of X on Y, and why.

    Lists the minimal sets, or judges the set that is given or marked. Exits with 1 if no set works
    or that one fails, so an analysis plan can be checked in CI.
    """
    graph = load_graph(args.graph)
    x, y = _side(graph, args.x, "exposure"), _side(graph, args.y, "outcome")
    include, exclude = nodes(graph, args.include), nodes(graph, args.exclude)
    marked = [node for node in graph._flagged("adjusted") if node not in x + y]
    job = _job(args, "marked" if marked and not (include or exclude) else "every")
    if job == "instruments":
        return limited(indep.instruments(graph, x, y, exclude=exclude), args)
    if job == "front_door":
        from indep.adjustment.front_door import explain_front_door

        return explain_front_door(graph, x, y, exclude=exclude)
    sets = indep.adjustment_sets(graph, x, y, effect=args.effect, include=include, exclude=exclude)
    if job == "every" or (job in ("smallest", "optimal") and not sets.holds):
        return limited(sets, args)
    if job in ("given", "marked"):
        given = marked if job == "marked" else nodes(graph, args.given)
    else:
        given = (sets.admissible.optimal if job == "optimal" else sets.admissible.smallest)() or []
    verdict = indep.explain_adjustment(graph, x, y, given=given, effect=args.effect)
    return _report(verdict, sets, job, args)


def _side(graph: Graph, word: str | None, flag: str) -> list[Node]:
    found = graph._flagged(flag) if word is None else nodes(graph, word)
    if not found:
        raise IndepError(f"name the {flag}, as in indep adjust GRAPH X Y, or mark it [{flag}]")
    return found


def _job(args: Namespace, default: str) -> str:
    """The one thing that is asked for. An option that it would ignore is refused."""

    def used(*options: str) -> list[str]:
        return [option for option in options if getattr(args, option) not in (None, False)]

    job, *others = used(*_JOBS) or [default]
    others += used(*_OF_ONE_SET) if job in ("every", "instruments", "front_door") else []
    others += ["include"] if args.include and job in ("given", "instruments", "front_door") else []
    others += ["exclude"] if args.exclude and job == "given" else []
    others += ["effect"] if args.effect != "total" and job in ("instruments", "front_door") else []
    others += used("limit") if job == "front_door" else []
    if args.latex and args.methods:
        job, others = "latex", ["methods"]
    if others and job == "every" and others[0] in _OF_ONE_SET:
        raise IndepError(f"--{others[0]} is about one set: add --given, --smallest or --optimal")
    if others:
        raise IndepError(f"--{others[0]} can't be used with --{job}".replace("_", "-"))
    return job


def _report(
    verdict: "AdjustmentVerdict", sets: "AdjustmentSets", job: str, args: Namespace
) -> Output:
    if args.limit is not None:
        verdict = verdict.limited(args.limit or None)
    if args.table is not None:
        files.write_file(args.table, verdict.covariates.to_csv())
    facts, blocks = verdict.to_dict(), verdict.blocks()
    if args.latex:
        latex = verdict.covariates.limited(args.limit or None).to_latex()
        return Output(latex, {"latex": latex}, verdict, verdict.holds)
    if args.methods and verdict.holds:
        return Output([Sentence(verdict.methods())], {"methods": str(verdict.methods())}, verdict)
    if job == "marked" and sets.holds:
        sets = sets.limited(_SHOWN_SETS if args.limit is None else args.limit or None)
        facts |= {"sets": sets.to_dict()["sets"], "sets_cut": sets.head()[1]}
        blocks += Sentence(), *sets.listed()
    elif job in ("smallest", "optimal"):
        blocks[:0] = _found(verdict, sets, job)
    return Output(blocks, facts, verdict, verdict.holds)


def _found(verdict: "AdjustmentVerdict", sets: "AdjustmentSets", job: str) -> list[Block]:
    said = f"{'A' if job == 'smallest' else 'The'} {job} set is " + braced(verdict.given) + "."
    if job == "optimal" and not sets.admissible.has_optimum:
        said += " Here no set need be the most precise in every model; if one is, it is this."
    return [Sentence(said)]
