"""Text in CSV cells, guarded so that a spreadsheet does not run it as a formula."""

import re

_FORMULA = re.compile(r"'*+(?![-+][\d.]+\Z)[-+=@]")


def guarded(text: str) -> str:
    """`text`, behind an apostrophe if it would pass for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(cell: str) -> str:
    """The text that `guarded` was given."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
