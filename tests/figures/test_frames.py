"""Steps, and the files that hold them."""

import os

import pytest

import indep
from indep import IndepError, draw
from indep.figures import junction_card
from tests.figures.documents import pages
from tests.figures.svgs import having, nodes, parse, texts

STUDENT = indep.example("student")
VERDICT = indep.check(STUDENT, "D _|_ S | L")
SHORT = indep.check("A -> B -> C", "A _|_ C")


def test_a_trail_is_revealed_one_junction_at_a_time():
    frames = draw(VERDICT).frames
    assert [texts(frame, "caption")[0] for frame in frames] == [
        "is any trail active?",
        "G: collider, opened by its observed descendant L",
        "I: fork, not observed",
        "active: D → G ← I → S",
    ]
    assert [len(having(parse(frame), "active")) for frame in frames] == [0, 2, 3, 3]
    assert ["d-connected" in texts(f, "heading")[0] for f in frames] == [False] * 3 + [True]
    notes = [[text.attrib for text in having(parse(frame), "note")] for frame in frames]
    assert notes == [[], notes[3][:2], notes[3], notes[3]]
    assert all(nodes(frame) == nodes(frames[0]) for frame in frames)
    assert texts(draw(VERDICT).sheet(), "node").count("L") == 4


def test_a_blocker_comes_with_its_junction():
    frames = draw(indep.check(STUDENT, "D _|_ S | I, L")).frames
    assert [len(having(parse(frame), "blocker")) for frame in frames] == [0, 0, 1, 1]


def test_the_junction_card_adds_a_junction_at_a_time():
    frames = draw(junction_card()).frames
    verdicts = [[text.attrib for text in having(parse(frame), "verdict")] for frame in frames]
    assert verdicts == [verdicts[-1][:k] for k in range(1, 9)]


def test_a_verdict_is_one_page_unless_its_steps_are_asked_for(tmp_path, fonts):
    for frames, count in ((None, 1), ("pages", 4)):
        draw(VERDICT).save(tmp_path / "a.pdf", frames)
        assert len(pages((tmp_path / "a.pdf").read_bytes())) == count


@pytest.mark.parametrize("extension", ["svg", "tikz", "dot", "png", "pdf"])
def test_no_frame_of_a_longer_run_remains(tmp_path, extension, fonts):
    (tmp_path / f"a-2024.{extension}").write_text("not a frame")
    draw(VERDICT).save(tmp_path / f"a.{extension}", "files")
    draw(SHORT).save(tmp_path / f"a.{extension}", "files")
    assert sorted(path.stem for path in tmp_path.iterdir()) == ["a-1", "a-2", "a-2024", "a-3"]


def test_nor_of_one_with_more_digits(tmp_path):
    long = indep.check(indep.Graph([(k, k + 1) for k in range(10)]), "0 _|_ 10")
    assert len(draw(long).save(tmp_path / "a.svg", "files")) == 11
    draw(SHORT).save(tmp_path / "a.svg", "files")
    assert sorted(os.listdir(tmp_path)) == ["a-1.svg", "a-2.svg", "a-3.svg"]


def test_a_file_that_is_no_figure_is_not_removed(tmp_path):
    (tmp_path / "a-4.svg").write_text("mine")
    with pytest.raises(IndepError, match=r"a-4\.svg would pass for a frame"):
        draw(SHORT).save(tmp_path / "a.svg", "files")
    assert os.listdir(tmp_path) == ["a-4.svg"]


def test_frames_are_written_all_or_none(tmp_path):
    (tmp_path / "a-1.svg").write_text("old")
    (tmp_path / "a-3.svg").mkdir()
    with pytest.raises(IndepError, match=r"a-3\.svg"):
        draw(SHORT).save(tmp_path / "a.svg", "files")
    assert sorted(os.listdir(tmp_path)) == ["a-1.svg", "a-3.svg"]
    assert (tmp_path / "a-1.svg").read_text() == "old"
