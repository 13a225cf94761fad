"""The manual lists every limit, and one guard refuses. Run this file to renew its tables."""

import re
from pathlib import Path

from indep import limits

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "limits.md"
NAMES = [name for name, value in vars(limits).items() if isinstance(value, limits.Limit)]
SOURCES = {
    path: path.read_text("utf-8")
    for path in (ROOT / "indep").rglob("*.py")
    if path.stem != "limits"
}


def tables():
    """For each heading among the limits, the table of those below it."""
    _, *parts = re.split(r"\n\n# ([A-Z][a-z ]+)\n\n", Path(limits.__file__).read_text("utf-8"))
    for heading, source in zip(parts[::2], parts[1::2], strict=True):
        listed = (getattr(limits, name) for name in re.findall(r"^(\w+) = Limit", source, re.M))
        rows = "".join(f"| {limit.most:,} | {limit.what} |\n" for limit in listed)
        yield f"## {heading}\n\n", f"| At most | Of |\n|--:|---|\n{rows}"


def test_the_manual_has_every_limit_as_it_is():
    page = PAGE.read_text("utf-8")
    assert all(heading + table + "\n" in page for heading, table in tables()), (
        "run python -m tests.test_limits"
    )
    assert len(re.findall(r"^\| [\d,]+ \|", page, re.M)) == len(NAMES)


def test_every_limit_is_used():
    source = "".join(SOURCES.values())
    assert [name for name in NAMES if not re.search(rf"\b{name}\b", source)] == []


def test_only_the_guard_refuses():
    makers = [path.name for path, text in SOURCES.items() if "TooLargeError(" in text]
    assert makers == ["errors.py"]  # where the class is defined


if __name__ == "__main__":
    text = PAGE.read_text("utf-8")
    for heading, table in tables():
        old = re.search(rf"{re.escape(heading)}(\|.*\n)*", text)[0]
        text = text.replace(old, heading + table)
    PAGE.write_text(text, "utf-8")
