import pytest

from indep.logic.counterexamples import positive


@pytest.fixture
def short_walks(monkeypatch):
    """For problems that stay undecided, where the last search only takes time."""
    monkeypatch.setattr(positive, "MAX_WALKED", 500)
