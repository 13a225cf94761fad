"""`python -m benchmarks.calibration [--quick] [PART ...]`: print the error rates as Markdown.

Everything is seeded, so a rerun gives the same rates.
"""

import argparse
import warnings

from benchmarks.calibration.tables import PARTS

parser = argparse.ArgumentParser(description="Measure the error rates of the tests on data.")
parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
parser.add_argument("--quick", action="store_true", help="a tenth of the runs")
args = parser.parse_args()
if unknown := set(args.parts) - set(PARTS):
    parser.error(f"unknown part {unknown.pop()!r}")
warnings.filterwarnings("ignore", module="pgmpy|causallearn")
for name in args.parts or PARTS:
    PARTS[name](0.1 if args.quick else 1)
