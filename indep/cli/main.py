"""`indep COMMAND GRAPH …`: parse, run, show, and turn the verdict into the exit status."""

import argparse
import pkgutil
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module
from itertools import chain
from typing import Any, NoReturn

import indep
from indep import kernel
from indep.cli import commands, figure, terminal
from indep.cli.command import COMMANDS, GROUPS, Command, Output
from indep.core import words
from indep.core.results import Listing, json_pieces
from indep.errors import IndepError, UnknownNameError
from indep.io import files

STATUS = {True: 0, False: 1, None: 3}
BAD_INPUT, FAULT, INTERRUPTED = 2, 70, 130


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise IndepError(f"{message}\n{self.epilog}\nSee {self.prog} --help.")

    def print_help(self, file: Any = None) -> None:
        terminal.show(self.format_help().rstrip(), sys.stdout)


def load_commands() -> None:
    for module in pkgutil.iter_modules(commands.__path__):
        import_module(f"{commands.__name__}.{module.name}")


def overview() -> str:
    lines = [
        "usage: indep COMMAND GRAPH ... [--json] [-o FIGURE]",
        "",
        "Ask a graphical model about independence. Each answer says why, and -o draws it.",
        "",
        "example:",
        '  indep check "D -> G <- I -> S; G -> L" "D _|_ S | L" -o why.svg',
    ]
    ordered = sorted(COMMANDS.values(), key=lambda command: GROUPS.index(command.group))
    rows = words.columns((c.name, (c.run.__doc__ or "").split("\n")[0]) for c in ordered)
    for k, (command, row) in enumerate(zip(ordered, rows, strict=True)):
        if k == 0 or command.group != ordered[k - 1].group:
            lines += ["", f"{command.group}:"]
        lines.append(row)
    lines += [
        "",
        "GRAPH is a file, an example's name, arrow text, or - for standard input.",
        "Exit status: 0 holds, 1 does not, 2 bad input, 3 undecided.",
        "See indep COMMAND --help for its options, and indep --version.",
    ]
    return "\n".join(lines)


def parser_for(command: Command) -> Parser:
    parser = Parser(
        prog=f"indep {command.name}",
        description="\n".join(line.strip() for line in (command.run.__doc__ or "").split("\n")),
        epilog=f"example:\n  {command.example}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    for flags, options in command.arguments + (figure.OPTIONS if command.figure else ()):
        parser.add_argument(*flags, **options)
    parser.add_argument("--json", action="store_true", help="print JSON")
    return parser


def run(argv: Sequence[str]) -> int:
    if argv and argv[0] == "--version":
        how = "compiled" if kernel.COMPILED else "interpreted"
        terminal.show(f"indep {indep.__version__} ({how} kernel)", sys.stdout)
        return 0
    load_commands()
    if not argv or argv[0] in ("-h", "--help", "help"):
        terminal.show(overview(), sys.stdout if argv else sys.stderr)
        return 0 if argv else BAD_INPUT
    if argv[0] not in COMMANDS:
        raise UnknownNameError.among(argv[0], COMMANDS, "command")
    if argv.count("-") > 1:
        raise IndepError("only one argument can come from standard input")
    command = COMMANDS[argv[0]]
    args = parser_for(command).parse_intermixed_args(argv[1:])
    with files.transaction():
        result: Any = command.run(args)
        if command.figure and args.output is not None:
            figure.save(result, args)
    holds = getattr(result, "holds", True)
    if args.json:
        terminal.show_pieces(chain(json_pieces(result), "\n"))
    elif isinstance(result, Listing):
        terminal.show_pieces(f"{line}\n" for line in result.lines())
    elif hasattr(result, "holds") and (not isinstance(result, Output) or "holds" in result.facts):
        terminal.show_verdict(str(result), holds)
    elif text := str(result):
        terminal.show(text, sys.stdout)
    return STATUS[holds]


def main(argv: Sequence[str] | None = None) -> int:
    try:
        return run(sys.argv[1:] if argv is None else argv)
    except (IndepError, OSError) as error:
        message = str(error)
    except MemoryError:
        message = "out of memory"
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception:  # Python's own status would be 1, which here means "does not hold"
        traceback.print_exc()
        return FAULT
    terminal.show_error(message)  # only now that the error is let go, and any progress bar with it
    return BAD_INPUT
