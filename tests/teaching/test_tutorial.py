"""The tutorial runs, and its saved outputs are what it shows today. Run this file to renew them."""

from pathlib import Path

import nbclient
import nbformat

TUTORIAL = Path(__file__).parents[2] / "docs" / "tutorial.ipynb"


def saved():
    return nbformat.read(TUTORIAL, as_version=4)


def fresh():
    return nbclient.execute(saved(), timeout=120, record_timing=False)


def shown(cell):
    """A cell's text and figures. The HTML of pages has tests of its own."""
    printed = "".join(output.get("text", "") for output in cell.outputs)
    values = [output.data for output in cell.outputs if "data" in output]
    return printed, [value.get("image/svg+xml", value["text/plain"]) for value in values]


def test_the_tutorial_runs_and_is_up_to_date():
    for before, now in zip(saved().cells, fresh().cells, strict=True):
        if now.cell_type == "code":
            assert shown(now) == shown(before), "run python tests/teaching/test_tutorial.py"


if __name__ == "__main__":
    nbformat.write(fresh(), TUTORIAL)
