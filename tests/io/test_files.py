import gzip
import os
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

import indep
from indep.io import files
from indep.limits import Limit


def test_a_failed_write_leaves_the_old_file_whole(tmp_path, monkeypatch):
    path = tmp_path / "kept.txt"
    path.write_text("old")

    def fail(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "replace", fail)
    with pytest.raises(indep.IndepError, match="No space left"):
        files.write_file(path, "new")
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_a_write_keeps_links_and_permissions(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(0o600)
    link.symlink_to(target)
    files.write_file(link, "new")
    assert link.is_symlink()
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o600)


def test_a_gzip_is_held_to_the_limit_as_it_unpacks(tmp_path):
    path = tmp_path / "zeros.gz"
    path.write_bytes(gzip.compress(bytes(2**21)))
    with pytest.raises(indep.TooLargeError, match="limit of 1 MiB"):
        files.read_bytes(path, Limit(1, "MiB"))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("latin.txt", b"a\nh\xf6he", "line 2: this is not UTF-8"),
        ("cut.gz", gzip.compress(b"abc" * 99, mtime=0)[:-9], "ended before"),
    ],
)
def test_unreadable_files_name_the_cause(name, content, message, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(indep.IndepError, match=message):
        files.read_text(tmp_path / name)


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


@pytest.fixture
def frames(tmp_path):
    for k in "123":
        (tmp_path / k).write_text("old")
    new = {str(tmp_path / k): "new" for k in ("0", "1", "2")}
    return lambda: files.write_files(new, stale=[tmp_path / k for k in "2345"])


def test_stale_files_go_with_the_write(frames, tmp_path):
    frames()
    assert contents(tmp_path) == dict.fromkeys("012", "new")


@pytest.mark.parametrize("error", [OSError(5, "Input/output error"), KeyboardInterrupt()])
@pytest.mark.parametrize("step", range(6))
def test_a_failure_at_any_step_leaves_all_as_it_was(step, error, frames, tmp_path, monkeypatch):
    steps, replace = count(), os.replace

    def fail_once(*paths):
        if next(steps) == step:
            raise error
        replace(*paths)

    monkeypatch.setattr(os, "replace", fail_once)
    with pytest.raises((indep.IndepError, KeyboardInterrupt)):
        frames()
    assert contents(tmp_path) == dict.fromkeys("123", "old")


def test_a_stale_file_that_was_read_is_kept(frames, tmp_path):
    with pytest.raises(indep.IndepError, match="3 is an input"), files.transaction():
        files.read_text(tmp_path / "3")
        frames()
    assert contents(tmp_path) == dict.fromkeys("123", "old")


def test_a_transaction_holds_back_only_its_own_thread(tmp_path):
    with files.transaction(), ThreadPoolExecutor() as pool:
        files.write_file(tmp_path / "held", "")
        pool.submit(files.write_file, tmp_path / "free", "").result()
        assert list(contents(tmp_path)) == ["free"]
    assert len(contents(tmp_path)) == 2
