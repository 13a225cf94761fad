"""`indep COMMAND GRAPH …`: parse, run, show, and turn the verdict into the exit status."""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from itertools import chain
from typing import Any, NoReturn

import indep
from indep import kernel
from indep.cli import commands, figure, overview, terminal
from indep.cli.command import COMMANDS, JSON, READING, Command, Output
from indep.cli.inputs import GraphArgument
from indep.core.results import Listing, json_pieces
from indep.errors import IndepError, UnknownNameError
from indep.io import files

STATUS = {True: 0, False: 1, None: 3}
BAD_INPUT, FAULT, INTERRUPTED = 2, 70, 130
SHELLS = ("bash", "zsh", "fish", "powershell")


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise IndepError(f"{message}\n{self.epilog}\nSee {self.prog} --help.")

    def print_help(self, file: Any = None) -> None:
        terminal.show(self.format_help().rstrip(), sys.stdout)


def load_commands(until: str | None = None) -> None:
    """Import the modules of `commands`, the most used first, or only `until` one is registered."""
    modules = [name[:-3] for name in os.listdir(commands.__path__[0]) if name.endswith(".py")]
    for module in ["questions", "structure", *sorted(modules)]:
        if until not in COMMANDS:
            import_module(f"{commands.__name__}.{module}")


def parser_for(command: Command) -> Parser:
    parser = Parser(
        prog=f"indep {command.name}",
        description="\n".join(line.strip() for line in (command.run.__doc__ or "").split("\n")),
        epilog=f"example:\n  {command.example}",
        formatter_class=partial(argparse.RawDescriptionHelpFormatter, width=overview.WIDTH),
        allow_abbrev=False,
    )
    _add_arguments(parser, command)
    return parser


def _add_arguments(parser: argparse.ArgumentParser, command: Command) -> None:
    reading = [each for name, both in READING.items() if command.takes(name) for each in both]
    for group, arguments in (
        (parser, (*command.arguments, JSON)),
        (parser.add_argument_group("reading a graph"), reading),
        (parser.add_argument_group("the figure"), figure.OPTIONS if command.figure else ()),
    ):
        for flags, options in arguments:
            group.add_argument(*flags, **options)


def run(argv: Sequence[str]) -> int:
    load_commands(until=argv[0] if argv else None)
    if "_ARGCOMPLETE" in os.environ:
        _complete()
    match argv:
        case ["--version", *_]:
            how = "compiled" if kernel.COMPILED else "interpreted"
            text = f"indep {indep.__version__} ({how} kernel)"
        case ["--completion", *shell]:
            text = _completion_script(shell)
        case ["help" | "--help" | "-h", "all"]:
            text = overview.of_all()
        case ["help" | "--help" | "-h", name]:
            text = parser_for(_command(name)).format_help().rstrip()
        case ["help" | "--help" | "-h", *_] | []:
            text = overview.of_the_first()
        case _:
            return _run_command(_command(argv[0]), argv[1:])
    terminal.show(text, sys.stdout if argv else sys.stderr)
    return 0 if argv else BAD_INPUT


def _command(name: str) -> Command:
    if name not in COMMANDS:
        raise UnknownNameError.among(name, COMMANDS, "command")
    return COMMANDS[name]


def _run_command(command: Command, words: Sequence[str]) -> int:
    if words.count("-") > 1:
        raise IndepError("only one argument can come from standard input")
    args = parser_for(command).parse_intermixed_args(words)
    if command.figure:
        figure.refuse_unused(args)
    with files.transaction():
        graphs = [_with_options(args, name) for name in READING if command.takes(name)]
        result: Any = command.run(args)
        if any((graph.kind or graph.matrix) and not graph.loaded for graph in graphs):
            raise IndepError("--kind and --matrix say how to read a graph, but none is read here")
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


def _with_options(args: argparse.Namespace, name: str) -> GraphArgument:
    """Let the argument `name` carry its options to `load_graph`."""
    word = getattr(args, name)
    graph = GraphArgument(word or "")
    graph.is_other = name == "other"
    graph.kind, graph.matrix = getattr(args, f"{name}_kind"), getattr(args, f"{name}_matrix")
    if word is not None:
        setattr(args, name, graph)
    return graph


def _completion_script(shell: list[str]) -> str:
    from argcomplete.shell_integration import shellcode

    if len(shell) != 1 or shell[0] not in SHELLS:
        raise IndepError(f"--completion takes a shell: {', '.join(SHELLS)}")
    return str(shellcode(["indep"], shell=shell[0]))


def _complete() -> None:
    """Answer the script's call for completions, and exit."""
    from argcomplete import autocomplete

    parser = argparse.ArgumentParser(prog="indep")
    parsers = parser.add_subparsers()
    for command in COMMANDS.values():
        _add_arguments(parsers.add_parser(command.name, help=command.summary), command)
    autocomplete(parser, always_complete_options=False)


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
        sys.excepthook(*sys.exc_info())
        return FAULT
    terminal.show_message(
        message
    )  # only now that the error is let go, and any progress bar with it
    return BAD_INPUT


def run_as_process() -> NoReturn:
    status = main()
    gc.freeze()  # or Python would search everything for garbage, only to exit
    sys.exit(status)
