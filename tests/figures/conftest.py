import pytest

from indep import IndepError
from indep.figures.fonts import require_fonts


@pytest.fixture
def fonts():
    try:
        require_fonts("⊥→✗")
    except IndepError:
        pytest.skip("this machine lacks the fonts")
