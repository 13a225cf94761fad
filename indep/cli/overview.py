"""`indep --help`: the few commands to start with, and then the names of the rest."""

from indep.cli.command import COMMANDS, GROUPS
from indep.core import words

FIRST = ("check", "draw", "adjust", "audit", "independences", "convert", "examples")

WIDTH = 80
_OPENING = """\
usage: indep COMMAND GRAPH ... [--json] [-o FIGURE]

Ask a graphical model about independence. Each answer says why, and -o draws it.

  indep check "D -> G <- I -> S; G -> L" "D _|_ S | L" -o why.svg"""
_CLOSING = """\
GRAPH is a file, an example's name, arrow text, or - for standard input.
Exit status: 0 holds, 1 does not, 2 bad input, 3 undecided.
See indep COMMAND --help, indep help all, and indep --version.
For tab completion: eval "$(indep --completion bash)", or zsh."""


def of_the_first() -> str:
    import textwrap

    first = words.columns((name, COMMANDS[name].summary) for name in FIRST)
    indent = 4 + max(map(len, GROUPS))
    others = [
        textwrap.fill(
            ", ".join(names),
            WIDTH,
            initial_indent=f"  {group}".ljust(indent),
            subsequent_indent=" " * indent,
            break_on_hyphens=False,
        )
        for group in GROUPS
        if (names := [name for name in _in_group(group) if name not in FIRST])
    ]
    parts = ["\n".join(["Start with:", *first]), "\n".join(["More commands:", *others])]
    return "\n\n".join([_OPENING, *parts, _CLOSING])


def of_all() -> str:
    """Every command with its summary."""
    rows = words.columns((name, command.summary) for name, command in COMMANDS.items())
    row_of = dict(zip(COMMANDS, rows, strict=True))
    parts = [
        "\n".join([f"{group}:", *map(row_of.__getitem__, _in_group(group))]) for group in GROUPS
    ]
    return "\n\n".join([_OPENING, *parts, _CLOSING])


def _in_group(group: str) -> list[str]:
    return [name for name, command in COMMANDS.items() if command.group == group]
