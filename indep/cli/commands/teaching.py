"""Commands that make material for a class."""

from argparse import Namespace
from contextlib import suppress

import indep
from indep.cli.command import CLAIMS, GRAPH, SEED, Output, argument, command, switch
from indep.cli.figure import DIRECTION, THEME
from indep.cli.inputs import load_claims, load_graph, load_model, nodes
from indep.core import words
from indep.core.blocks import Sentence
from indep.errors import IndepError

TITLE = argument("--title", metavar="TEXT", help="the heading")


@command(
    "teaching",
    GRAPH,
    argument("claim", nargs="?", metavar="CLAIM", help="the question that the page opens on"),
    argument("-o", "--output", metavar="FILE", help="the page, an .html file"),
    argument(
        "--observe",
        nargs="*",
        action="extend",
        metavar="NODE",
        help="the nodes that can be observed (default: all that are not latent)",
    ),
    argument(
        "--ask",
        nargs="+",
        action="extend",
        metavar="NODE",
        help="the nodes that can be chosen (default: all)",
    ),
    TITLE,
    THEME,
    DIRECTION,
    example="indep explore student -o student.html",
    figure=False,
)
def explore(args: Namespace) -> object:
    """Write a page on which students click and edit a graph, and see each verdict."""
    if args.output is None:
        raise IndepError("say where the page goes, as in -o page.html")
    graph = load_graph(args.graph)
    page = indep.explore(
        graph,
        args.claim,
        observe=None if args.observe is None else nodes(graph, args.observe),
        ask=None if args.ask is None else nodes(graph, args.ask),
        title=args.title,
        theme=args.theme,
        direction=args.direction,
    )
    page.save(args.output)
    return Output(
        [Sentence(f"Wrote the page to {args.output}.")],
        {
            "file": args.output,
            "ask": list(page.askable),
            "observe": list(page.observable),
        },
    )


@command(
    "teaching",
    argument(*GRAPH[0], **GRAPH[1] | {"nargs": "?"}),
    *CLAIMS,
    argument(
        "-o",
        "--output",
        metavar="FILE",
        help="a .tex or .html sheet, with NAME-solutions beside it; or .xml, a Moodle bank",
    ),
    SEED,
    argument("--questions", type=int, metavar="N", help="how many (default: 12)"),
    argument(
        "--difficulty",
        choices=("easy", "medium", "hard"),
        default="medium",
        help="(default: medium)",
    ),
    argument(
        "--topics",
        nargs="+",
        action="extend",
        metavar="TOPIC",
        help="some of separation, trails, blanket, moralization, equivalence, parameters, "
        "adjustment, posterior, explaining-away",
    ),
    switch("--solutions", "print the worked solutions"),
    switch("--no-marking", "keep the answers out of the HTML sheet, as for graded work"),
    TITLE,
    THEME,
    example="indep quiz --seed 7 -o sheet.tex",
    figure=False,
)
def quiz(args: Namespace) -> object:
    """Write a problem sheet and its worked solutions.

    Without GRAPH it asks about random graphs. Without -o it prints the sheet as text.
    Your own claims are its first questions. --json prints the answer key.
    """
    sheet = indep.quiz(
        None if args.graph is None else _graph_or_model(args.graph),
        claims=load_claims(args) if args.claims or args.file else (),
        marking=not args.no_marking,
        seed=args.seed,
        questions=args.questions,
        difficulty=args.difficulty,
        topics=" ".join(args.topics or ()).replace(",", " ").split(),
        title=args.title,
        theme=args.theme,
    )
    lines = [sheet.text(solutions=args.solutions)] if args.solutions or args.output is None else []
    if args.output is not None:
        count = words.count(len(sheet.problems), "question")
        first, *more = sheet.save(args.output)
        solutions = f", and the solutions to {more[0]}" if more else ""
        lines.append(f"Wrote {count} to {first}{solutions}.")
    return Output("\n\n".join(lines), sheet.to_dict())


def _graph_or_model(word: str) -> object:
    """A network if GRAPH has numbers that can be read, so that there are questions on them."""
    graph = load_graph(word)
    if word != "-":
        with suppress(IndepError):
            model = load_model(word)
            if getattr(model, "graph", None) == graph:
                return model
    return graph
