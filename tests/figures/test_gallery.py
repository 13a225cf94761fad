"""The committed gallery is what its scripts make today."""

import runpy
import shutil
from pathlib import Path

from indep.examples import EXAMPLES
from tests.figures.documents import compiled, needs_tex
from tests.figures.svgs import faults

GALLERY = Path(__file__).parents[2] / "figures"


def test_the_gallery_is_up_to_date(tmp_path):
    runpy.run_path(str(GALLERY / "build.py"))["build"](tmp_path)
    fresh = {path.name: path.read_text(encoding="utf-8") for path in tmp_path.iterdir()}
    committed = {
        path.name: path.read_text(encoding="utf-8")
        for path in GALLERY.iterdir()
        if path.suffix in (".svg", ".md")
    }
    stale = sorted(name for name in fresh | committed if fresh.get(name) != committed.get(name))
    assert not stale, "run python figures/build.py"


def test_every_script_has_a_faultless_figure():
    for script in set(GALLERY.glob("*.py")) - {GALLERY / "build.py"}:
        assert faults(script.with_suffix(".svg").read_text(encoding="utf-8")) == [], script


def test_every_example_is_in_it():
    scripts = "".join(path.read_text(encoding="utf-8") for path in GALLERY.glob("*.py"))
    assert [name for name in EXAMPLES if f'("{name}")' not in scripts] == []


@needs_tex
def test_the_deck_builds_with_no_overfull_box(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(GALLERY / "deck" / "make.py"))
    slides = compiled(Path(shutil.copy(GALLERY / "deck" / "deck.tex", tmp_path)))
    assert "Overfull" not in Path("deck.log").read_text(errors="replace")
    cards = [slide for slide in slides if "junction block" in slide]
    assert [card.count("observed") for card in cards] == [1, 2, 3, 4, 5, 6, 7, 8]
