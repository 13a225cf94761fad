import io
import sys
from itertools import count

from indep.cli.main import main
from indep.core import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_an_error_starts_on_a_line_that_its_progress_bar_has_left(monkeypatch):
    monkeypatch.setattr(sys, "stderr", screen := Terminal())
    monkeypatch.setattr(progress, "monotonic", count().__next__)  # a second for each token
    assert main(["cpdag", "A -> B; B -> C; C -> ?"]) == 2
    bar, _, message = screen.getvalue().rpartition("\r")
    assert "tokens" in bar
    assert message.startswith("indep: line 1, column 22")
