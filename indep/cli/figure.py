"""The option `-o`, which draws a command's result, and the options that go with it."""

from argparse import Namespace

import indep
from indep.cli.command import Output, argument, switch

THEME = argument("--theme", choices=("light", "dark", "print"), default="light", help="the colours")
DIRECTION = argument("--direction", choices=("down", "right"), help="of the arrows (default: down)")
OPTIONS = (
    argument(
        "-o",
        "--output",
        metavar="FILE",
        help="draw the answer: .svg, .pdf, .png, .dot, .tex, or .tikz for a snippet",
    ),
    THEME,
    DIRECTION,
    argument("--title", metavar="TEXT", help='its title; "" for none'),
    argument("--caption", metavar="TEXT", help='its caption; "" for none'),
    argument(
        "--frames",
        choices=("one", "sheet", "files", "pages", "overlays"),
        help="how to save a sequence (default: pages in a PDF, otherwise one picture)",
    ),
    switch("--whole", "draw all of a large graph, not just the part that matters"),
)


def save(result: object, args: Namespace) -> None:
    figure = indep.draw(
        result.subject if isinstance(result, Output) else result,
        title=args.title,
        caption=args.caption,
        theme=args.theme,
        direction=args.direction,
        whole=args.whole,
    )
    figure.save(args.output, args.frames)
