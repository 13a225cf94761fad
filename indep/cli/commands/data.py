"""Commands that put claims, or a whole graph, to a file of data."""

from argparse import Namespace
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import indep
from indep.cli.command import (
    CLAIMS,
    GRAPH,
    LATEX,
    LIMIT,
    SEED,
    Argument,
    Output,
    argument,
    command,
    node_option,
    switch,
)
from indep.cli.inputs import as_asked, load_claims, load_data, load_graph, nodes
from indep.core.arguments import whole_number
from indep.core.graph import Graph, Node
from indep.core.kinds import require
from indep.errors import IndepError, UnknownNameError
from indep.io import files

if TYPE_CHECKING:
    from indep.data import DataReport


def _columns(flag: str, help: str) -> Argument:
    return argument(flag, nargs="+", action="extend", default=[], metavar="COLUMN", help=help)


DATA = argument("data", metavar="DATA", help="a CSV, Excel or Parquet file, or - for stdin")
OPTIONS = (
    argument(
        "--test",
        default="auto",
        metavar="NAME",
        help="permutation, gcm, chi2, g or correlation, instead of the one that suits the columns",
    ),
    argument("--alpha", type=float, default=0.05, help="the error rate over all claims (0.05)"),
    argument(
        "--correction",
        choices=("holm", "fdr", "none"),
        default="holm",
        help="for the number of claims; fdr controls the false discovery rate (holm)",
    ),
    argument(
        "--negligible",
        dest="tolerance",
        type=float,
        default=0.1,
        metavar="EFFECT",
        help="the tolerance: the largest effect that counts as none (0.1)",
    ),
    switch(
        "--ignore-negligible", "contradict a claim only if its effect is shown to be above that"
    ),
    _columns("--categorical", "columns to take as categories"),
    _columns("--ordinal", "columns whose labels have an order; give it as COLUMN=low,mid,high"),
    _columns("--continuous", "columns to take as numbers"),
    argument(
        "--rename",
        action="append",
        default=[],
        metavar="COLUMN=NODE",
        help="a column that stands for a node of another name; can be repeated",
    ),
    argument("--counts", metavar="COLUMN", help="the column that says how often each row occurs"),
    switch("--no-counts", "each row is one observation, though a column looks like counts"),
    argument("--cluster", metavar="COLUMN", help="the column that groups dependent rows"),
    argument("--sampling-weights", metavar="COLUMN", help="the column of a survey's weights"),
    argument(
        "--observations",
        type=int,
        metavar="N",
        help="the sample size, if DATA is a covariance or correlation matrix",
    ),
    argument("--decimal", choices=".,", metavar="MARK", help="the file's decimal mark: . or ,"),
    argument("--sheet", help="the sheet of a workbook"),
    argument("--table", metavar="FILE", help="write every claim's result as CSV"),
    LATEX,
    switch("--markdown", "print Markdown"),
    LIMIT,
    SEED,
)
_PASSED_ON = (
    *("test", "alpha", "correction", "tolerance", "ignore_negligible"),
    *("cluster", "sampling_weights", "observations", "seed"),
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
    switch("--basis-set", "test Shipley's basis set, and give Fisher's C"),
    node_option("--latent", "more nodes to treat as latent, such as those without a column"),
    *OPTIONS,
    example="indep audit graph.dagitty study.csv -o audit.svg",
)
def audit(args: Namespace) -> object:
    """Which of the graph's claims do the data contradict?

    It also says which edges would explain that. Exits with 1 if any claim is contradicted, and
    with 3 if the data can't judge them all.
    """
    if args.basis_set and args.property != "minimal":
        raise IndepError("--basis-set and --property each choose the claims; give one of them")
    graph = require(load_graph(args.graph), "audit")
    graph = Graph(graph, latent=nodes(graph, args.latent))
    remedy = "Use --rename COLUMN=NODE for a column of another name, --latent for a node with none."
    data, options = _load(args, graph.observed, remedy)
    if args.basis_set:
        return _finish(indep.audit(graph, data, basis_set=True, **options), args)
    return _finish(indep.check_markov(graph, data, args.property, **options), args)


@command(
    "data", DATA, *CLAIMS, *OPTIONS, example='indep test study.csv "A _|_ B | C"', figure=False
)
def test(args: Namespace) -> object:
    """Do the data contradict these claims?

    Several are corrected together.
    """
    claims = load_claims(args)
    data, options = _load(args, (name for claim in claims for name in claim.variables))
    report = _finish(indep.check(data, claims, **options), args)
    return report if isinstance(report, Output) else as_asked(report, args)


def _load(args: Namespace, needed: Iterable[Node], remedy: str = "") -> tuple[Any, dict[str, Any]]:
    """The frame, and the options for its tests. The `remedy` is offered for a missing column."""
    if args.limit is not None:
        whole_number(args.limit, "the limit")
    if args.counts and args.no_counts:
        raise IndepError("--counts and --no-counts contradict each other")
    if args.latex and args.markdown:
        raise IndepError("--latex and --markdown contradict each other")
    options = {name: getattr(args, name) for name in _PASSED_ON}
    options["counts"] = False if args.no_counts else args.counts
    options["categorical"] = _split(args.categorical)
    options["continuous"] = _split(args.continuous)
    orders: dict[str, list[str] | None] = {}
    for word in args.ordinal:
        column, has_order, order = word.partition("=")
        if has_order:
            orders[column.strip()] = _split([order])
        else:
            orders |= dict.fromkeys(_split([word]))
    try:
        data = load_data(
            args.data,
            # As labels, so that the clusters 01 and 1 stay apart, and 3+ is no mistyped number.
            categorical=[*options["categorical"], *orders, *filter(None, [args.cluster])],
            needed=list(needed),
            decimal=args.decimal,
            sheet=args.sheet,
            rename=dict(map(_renaming, args.rename)),
        )
    except UnknownNameError as error:
        if remedy and error.noun == "column":
            raise UnknownNameError(f"{error}\n{remedy}") from None
        raise
    return data, options | {"ordinal": orders}


def _split(words: Iterable[str]) -> list[str]:
    return [part.strip() for word in words for part in word.split(",") if part.strip()]


def _renaming(word: str) -> tuple[str, str]:
    column, _, node = map(str.strip, word.rpartition("="))
    if not (column and node):
        raise IndepError(f"--rename takes COLUMN=NODE, not {word!r}")
    return column, node


def _finish(result: Any, args: Namespace) -> "DataReport | Output":
    report: DataReport = result
    if args.table is not None:
        files.write_file(args.table, report.to_csv())
    if args.latex or args.markdown:
        table = report.to_latex() if args.latex else report.to_markdown()
        return Output(table, report.json_facts(), report, report.holds)
    return report if args.limit is None else replace(report, limit=args.limit or None)
