"""Commands that put claims, or a whole graph, to a file of data."""

import sys
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import indep
from indep.cli.command import CLAIMS, GRAPH, LIMIT, SEED, argument, command, node_option, switch
from indep.cli.inputs import as_asked, load_claims, load_graph, nodes
from indep.core.graph import Graph, Node
from indep.errors import IndepError, UnknownNameError
from indep.io import files

if TYPE_CHECKING:
    from indep.data import DataReport

DATA = argument("data", metavar="DATA", help="a CSV, Excel or Parquet file, or - for stdin")
OPTIONS = (
    argument(
        "--test",
        choices=("auto", "chi2", "g", "correlation"),
        default="auto",
        help="a classical test, instead of one that suits the columns",
    ),
    argument("--alpha", type=float, default=0.05, help="the error rate over all claims (0.05)"),
    argument("--tolerance", type=float, default=0.1, help="the largest negligible effect (0.1)"),
    *(
        argument(flag, nargs="+", action="extend", default=[], metavar="COLUMN", help=help)
        for flag, help in (
            ("--categorical", "columns to take as categories"),
            ("--continuous", "columns to take as numbers"),
        )
    ),
    argument(
        "--rename",
        action="append",
        default=[],
        metavar="COLUMN=NODE",
        help="a column that stands for a node of another name; can be repeated",
    ),
    argument("--counts", metavar="COLUMN", help="the column that says how often each row occurs"),
    switch("--no-counts", "each row is one observation, though a column is named like counts"),
    argument("--decimal", choices=".,", metavar="MARK", help="the file's decimal mark: . or ,"),
    argument("--sheet", help="the sheet of a workbook"),
    argument("--table", metavar="FILE", help="write every claim's result as CSV"),
    LIMIT,
    SEED,
)


@command(
    "data",
    GRAPH,
    DATA,
    argument(
        "--property",
        choices=("minimal", "local", "pairwise", "global"),
        default="minimal",
        help="test this Markov property instead of one claim for each pair",
    ),
    node_option("--latent", "more nodes to treat as latent, such as those without a column"),
    *OPTIONS,
    example="indep audit graph.dagitty study.csv -o audit.svg",
)
def audit(args: Namespace) -> object:
    """Which of the graph's claims do the data contradict, and which edges would explain that?

    Exits with 1 if any is contradicted, and with 3 if the data can't judge them all.
    """
    graph = load_graph(args.graph)
    graph = Graph(graph, latent=nodes(graph, args.latent))
    remedy = "Use --rename COLUMN=NODE for a column of another name, --latent for a node with none."
    data, options = _load_data(args, graph.observed, remedy)
    return _finish(indep.check_markov(graph, data, args.property, **options), args)


@command(
    "data", DATA, *CLAIMS, *OPTIONS, example='indep test study.csv "A _|_ B | C"', figure=False
)
def test(args: Namespace) -> object:
    """Do the data contradict these claims? Several are corrected together."""
    claims = load_claims(args)
    data, options = _load_data(args, (name for claim in claims for name in claim.variables))
    report = _finish(indep.check(data, claims, **options), args)
    return as_asked(report, args)


def _load_data(
    args: Namespace, needed: Iterable[Node], remedy: str = ""
) -> tuple[Any, dict[str, Any]]:
    """The frame, and the options for its tests. The `remedy` is offered for a missing column."""
    from indep.io.tables.datafile import MAX_BYTES, parse_data

    if args.limit is not None and args.limit < 0:
        raise IndepError(f"the limit must be at least 0, not {args.limit}")
    if args.counts and args.no_counts:
        raise IndepError("--counts and --no-counts contradict each other")
    if args.data == "-":
        source = "standard input"
        content = files.read_stream(sys.stdin.buffer, source, MAX_BYTES) if sys.stdin else b""
    else:
        content, source = files.read_bytes(args.data, MAX_BYTES), args.data
    categorical, continuous = (
        [name.strip() for word in listed for name in word.split(",") if name.strip()]
        for listed in (args.categorical, args.continuous)
    )
    try:
        data = parse_data(
            content,
            source,
            categorical=categorical,
            needed=[*needed, *filter(None, [args.counts])],
            decimal=args.decimal,
            sheet=args.sheet,
            rename=dict(map(_renaming, args.rename)),
        )
    except UnknownNameError as error:
        if remedy and "unknown column" in str(error):
            raise UnknownNameError(f"{error}\n{remedy}") from None
        raise
    options = {name: getattr(args, name) for name in ("test", "alpha", "tolerance", "seed")}
    counts = False if args.no_counts else args.counts
    return data, {**options, "categorical": categorical, "continuous": continuous, "counts": counts}


def _renaming(word: str) -> tuple[str, str]:
    column, _, node = map(str.strip, word.rpartition("="))
    if not (column and node):
        raise IndepError(f"--rename takes COLUMN=NODE, not {word!r}")
    return column, node


def _finish(result: Any, args: Namespace) -> "DataReport":
    report: DataReport = result
    if args.table is not None:
        files.write_file(args.table, report.to_csv())
    return report if args.limit is None else replace(report, limit=args.limit or None)
