"""The option `-o`, which draws a command's result, and the options that go with it."""

import warnings
from argparse import Namespace

import indep
from indep.cli import terminal
from indep.cli.command import Output, argument, switch
from indep.errors import IndepError

THEME = argument("--theme", choices=("light", "dark", "print"), default="light", help="the colours")
DIRECTION = argument(
    "--direction", choices=("down", "right"), help="of the arrows (default: what fits best)"
)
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
        help="how to save steps (default: a sequence as the pages of a PDF, else one picture)",
    ),
    argument("--width", metavar="ROOM", help="such as 8.5cm; or slide, column or two-columns"),
    argument("--height", metavar="ROOM", help="such as 6cm; the figure fits, with legible text"),
    switch("--whole", "draw all of a large graph, not just the part that matters"),
)


def refuse_unused(args: Namespace) -> None:
    """Without `-o`, the options of a figure would be ignored."""
    for flags, settings in OPTIONS[1:] if args.output is None else ():
        if getattr(args, flags[-1][2:]) not in (None, False, settings.get("default")):
            raise IndepError(
                f"{flags[-1]} is for a figure; say where that goes, as in -o figure.svg"
            )


def save(result: object, args: Namespace) -> None:
    from indep.figures import FigureWarning

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", FigureWarning)
        figure = indep.draw(
            result.subject if isinstance(result, Output) else result,
            title=args.title,
            caption=args.caption,
            theme=args.theme,
            direction=args.direction,
            whole=args.whole,
            width=args.width,
            height=args.height,
        )
    figure.save(args.output, args.frames)
    for warning in caught:
        terminal.show_message(str(warning.message))
