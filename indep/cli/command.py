"""What a command is, and the arguments that commands share."""

from argparse import Namespace
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal, get_args

from indep.core.blocks import Block, Sentence
from indep.core.declarations import DECLARED_KINDS
from indep.core.results import Result

Group = Literal[
    "questions",
    "adjustment",
    "structure",
    "learned graphs",
    "numbers",
    "data",
    "logic",
    "files and figures",
    "teaching",
]
GROUPS: tuple[Group, ...] = get_args(Group)

Argument = tuple[tuple[str, ...], dict[str, Any]]
Run = Callable[[Namespace], object]


@dataclass(frozen=True)
class Command:
    name: str
    group: Group
    run: Run
    arguments: tuple[Argument, ...]
    example: str
    figure: bool

    @property
    def summary(self) -> str:
        return (self.run.__doc__ or "").partition("\n")[0]

    def takes(self, positional: str) -> bool:
        return any(flags == (positional,) for flags, _ in self.arguments)


COMMANDS: dict[str, Command] = {}


def command(
    group: Group, *arguments: Argument, example: str, figure: bool = True
) -> Callable[[Run], Run]:
    """Register a function as the command of its name. Its docstring is the help.

    It returns something with `__str__` and `to_dict`, whose `holds`, if any, sets the exit status.
    Every command takes `--json`; with `figure`, also `-o` to draw the result; with an argument
    `graph`, also `--kind` and `--matrix`. The files that it writes are written all or none.
    """

    def register(run: Run) -> Run:
        name = run.__name__.strip("_").replace("_", "-")
        COMMANDS[name] = Command(name, group, run, arguments, example, figure)
        return run

    return register


@dataclass(frozen=True, repr=False)
class Output(Result):
    """A command's answer where the library gives a plain value. `subject` is what -o draws.

    The `content` is blocks, or a text that is printed as it is, such as LaTeX or CSV.
    """

    content: Iterable[Block] | str
    facts: dict[str, Any]
    subject: object = None
    holds: bool | None = True

    def __post_init__(self) -> None:
        if not isinstance(self.content, str):
            object.__setattr__(self, "content", tuple(self.content))

    def blocks(self) -> Iterable[Block]:
        return [Sentence(self.content)] if isinstance(self.content, str) else self.content

    def to_dict(self) -> dict[str, Any]:
        return self.facts


def argument(*flags: str, **options: Any) -> Argument:
    """The arguments of one call to argparse's `add_argument`."""
    return flags, options


def switch(flag: str, help: str) -> Argument:
    return argument(flag, action="store_true", help=help)


def node_option(flag: str, help: str) -> Argument:
    return argument(flag, nargs="*", action="extend", default=[], metavar="NODE", help=help)


GRAPH = argument(
    "graph", metavar="GRAPH", help="a file, an example's name, arrow text, or - for stdin"
)
OTHER = argument("other", metavar="OTHER", help="a second graph, given like the first")
_KINDS = (*DECLARED_KINDS, "dag", "admg", "cpdag", "pdag", "undirected")
_MATRICES = ("from-to", "to-from", "lingam", "pcalg-cpdag", "pcalg-pag", "causal-learn")
# For each argument that is a graph, the options that every command with that argument has.
READING = {
    "graph": (
        argument(
            "--kind",
            dest="graph_kind",
            choices=_KINDS,
            metavar="KIND",
            help=f"what GRAPH is, where its edges don't tell: {', '.join(DECLARED_KINDS)}",
        ),
        argument(
            "--matrix",
            dest="graph_matrix",
            choices=_MATRICES,
            metavar="CONVENTION",
            help=f"how to read an adjacency matrix: {', '.join(_MATRICES)}",
        ),
    ),
    "other": (
        argument("--other-kind", choices=_KINDS, metavar="KIND", help="--kind of the second graph"),
        argument(
            "--other-matrix",
            choices=_MATRICES,
            metavar="CONVENTION",
            help="--matrix of the second graph",
        ),
    ),
}
JSON = switch("--json", "print JSON")
X = argument("x", metavar="X", help="a node, or several with commas between")
Y = argument("y", metavar="Y", help="the other node or nodes")
GIVEN = node_option("--given", "the observed nodes")
CLAIM = argument("claim", metavar="CLAIM", help='a claim, such as "A, B _|_ C | D"')
CLAIMS = (
    argument(
        "claims",
        nargs="*",
        metavar="CLAIM",
        help='a claim, such as "A _|_ B | C", or a file of them',
    ),
    argument(
        "-f",
        "--file",
        action="append",
        default=[],
        help="a file of claims, one a line; - for stdin",
    ),
)
LIMIT = argument("--limit", type=int, metavar="N", help="stop a list after N items; 0 for no limit")
SEED = argument("--seed", type=int, default=0, help="the seed of the random numbers (default: 0)")
TOLERANCE = argument(
    "--tolerance",
    type=float,
    help="the largest dependence that counts as none (default: 1e-9)",
)
AS_MODEL = argument(
    "--as-model",
    dest="numbers",
    action="store_true",
    help="ask the numbers of the model, not just its graph",
)
LATEX = switch("--latex", "print LaTeX")
TABLE = (
    switch("--rows", "the distribution is the rows of a data file, all equally likely"),
    argument("--weights", metavar="COLUMN", help="the same, with this column as their weights"),
)
