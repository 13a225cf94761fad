"""The option `-o`, which draws a command's result."""

from argparse import Namespace

import indep
from indep.cli.command import Output, argument

OPTIONS = (
    argument("-o", "--output", metavar="FILE", help="draw the answer: .svg, .pdf, .png or .dot"),
)


def save(result: object, args: Namespace) -> None:
    indep.draw(result.subject if isinstance(result, Output) else result).save(args.output)
