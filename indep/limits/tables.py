"""Limits on files."""

from indep.limits.guard import Limit

# The densest text takes 90 times its size in memory.
GRAPH_FILE = Limit(40, "MiB in a file of a graph, a model or claims, once unpacked")
DATA_FILE = Limit(512, "MiB in a file of data, once unpacked")
TEXT_VALUES = Limit(
    50_000_000,
    "values in a text file or workbook of data",
    "leave out columns, group the rows into counts, or use Parquet",
)
