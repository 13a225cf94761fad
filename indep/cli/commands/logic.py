"""Commands that reason from claims alone."""

from argparse import Namespace
from itertools import chain

import indep
from indep.cli.command import CLAIMS, GRAPH, LATEX, LIMIT, Output, argument, command, switch
from indep.cli.inputs import limited, load_claims, load_graph
from indep.core.blocks import Sentence
from indep.errors import IndepError
from indep.structure.statements import PROPERTIES

POSITIVE = switch("--positive", "only strictly positive distributions count: allows intersection")


@command(
    "logic",
    *CLAIMS,
    POSITIVE,
    LATEX,
    example='indep implies "X _|_ Y | Z" "X _|_ W | Y, Z" "X _|_ W | Z"',
)
def implies(args: Namespace) -> object:
    """Does the last claim follow from the others? A proof, or a counterexample.

    Exits with 3 if neither is found. With -o, draws the counterexample's graph.
    """
    if len(args.claims) + len(args.file) < 2 or not args.claims:
        raise IndepError(
            'give the premises, then the claim as an argument of its own: "X _|_ Y, Z" "X _|_ Y"'
        )
    premises = load_claims(Namespace(claims=args.claims[:-1], file=args.file))
    claim, *more = load_claims(Namespace(claims=args.claims[-1:], file=[]))
    if more:
        raise IndepError(f"the last argument must be one claim, not {len(more) + 1:,}")
    verdict = indep.implies(premises, claim, args.positive)
    if args.latex:
        return Output(verdict.to_latex(), verdict.to_dict(), verdict, verdict.holds)
    return verdict


@command(
    "logic",
    *CLAIMS,
    POSITIVE,
    switch("--sets", "list the statements about sets too"),
    LIMIT,
    example='indep closure "X _|_ Y" "X _|_ W | Y"',
    figure=False,
)
def closure(args: Namespace) -> object:
    """Every statement that the axioms derive from these claims."""
    return limited(indep.closure(load_claims(args), args.positive, sets=args.sets), args)


@command(
    "logic",
    GRAPH,
    *CLAIMS,
    argument("--from", dest="start", choices=PROPERTIES, help="take this property as premises"),
    argument("--property", default="global", choices=PROPERTIES, help="(default: global)"),
    POSITIVE,
    switch("--proofs", "print the proof or counterexample of every statement"),
    LATEX,
    example='indep derive "A -- B -- C -- D" --from pairwise --positive',
    figure=False,
)
def derive(args: Namespace) -> object:
    """Which of the graph's statements follow from these claims?"""
    from indep.logic.implication import check_markov_claims

    graph = load_graph(args.graph)
    listed = load_claims(args) if args.claims or args.file or not args.start else []
    premises = chain(listed, indep.independences(graph, args.start) if args.start else ())
    report = check_markov_claims(graph, premises, args.property, positive=args.positive)
    if args.json or not (args.latex or args.proofs):
        return report
    if args.latex:
        parts = [report.summary(), *(verdict.to_latex() for verdict in report.verdicts)]
        return Output("\n\n".join(parts), {}, report, report.holds)
    reasons = (block for verdict in report.verdicts for block in (Sentence(), *verdict.blocks()))
    return Output([Sentence(report.summary()), *reasons], {}, report, report.holds)
