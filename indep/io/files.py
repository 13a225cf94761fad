"""Reading and writing whole files, with errors that name the file and the cause."""

import gzip
import os
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from io import BufferedIOBase
from typing import IO, TypeAlias

from indep import limits
from indep.errors import IndepError, TooLargeError

FilePath: TypeAlias = str | os.PathLike[str]

MIB = 2**20

_OPEN_STREAM = re.compile(r"/dev/(std(out|err)|fd/\d+)")
_transaction: ContextVar["_Transaction | None"] = ContextVar("transaction", default=None)


def read_bytes(path: FilePath, limit: limits.Limit | None = None) -> bytes:
    """A file's content, unpacked if its name ends in `.gz`. The `limit` is in MiB."""
    path = os.fspath(path)
    try:
        with gzip.open(path) if path.lower().endswith(".gz") else open(path, "rb") as file:
            return read_stream(file, path, limit)
    except TooLargeError:
        raise
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise IndepError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def read_stream(
    stream: BufferedIOBase | IO[bytes], source: str, limit: limits.Limit | None = None
) -> bytes:
    """All of a stream, in pieces, so that the limit itself is never allocated."""
    if running := _transaction.get():
        with suppress(OSError):  # a stream in memory has no descriptor
            running.inputs.append((source, os.fstat(stream.fileno())))
    pieces: list[bytes] = []
    size = 0
    while piece := stream.read(2**16):
        pieces.append(piece)
        check_size(size := size + len(piece), source, limit)
    return b"".join(pieces)


def check_size(size: float, source: object, limit: limits.Limit | None = None) -> None:
    """Refuse `size` bytes if they pass `limit`, by default that on the file of a graph or model."""
    limit = limit or limits.GRAPH_FILE
    if size > limit.most * MIB:
        error = limit.error()
        error.args = (f"{source}: {error}",)
        raise error


def decode(content: bytes, source: FilePath) -> str:
    """UTF-8 text, whatever the locale."""
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise IndepError(f"{source}, line {line}: this is not UTF-8; save it as UTF-8") from None


def read_text(path: FilePath) -> str:
    return decode(read_bytes(path), path)


def write_file(path: FilePath, content: bytes | str) -> None:
    """Write a file whole or not at all, packed if its name ends in `.gz`."""
    write_files({os.fspath(path): content})


def write_files(contents: Mapping[str, bytes | str], stale: Iterable[FilePath] = ()) -> None:
    """Write these files and remove the `stale` ones that are not among them: all of it, or none."""
    with transaction() as running:
        running.writes += contents.items()
        running.stale += (os.fspath(path) for path in stale)


@contextmanager
def transaction() -> Iterator["_Transaction"]:
    """Hold back every write until the block has ended well, and then make them all or none.

    A file that was read in the block is not written, and no file is written twice. Files are
    compared by what they are on the disk, so the spelling of a path does not matter.
    """
    if outer := _transaction.get():
        yield outer
        return
    token = _transaction.set(running := _Transaction())
    try:
        yield running
    finally:
        _transaction.reset(token)
    running.commit()


class _Transaction:
    def __init__(self) -> None:
        self.inputs: list[tuple[str, os.stat_result]] = []
        self.writes: list[tuple[str, bytes | str]] = []
        self.stale: list[str] = []

    def commit(self) -> None:
        """Write drafts, which may fail for want of room, and only then rename them into place."""
        streams = [(path, content) for path, content in self.writes if _is_stream(path)]
        files = [(path, content) for path, content in self.writes if not _is_stream(path)]
        for path in [*(path for path, _ in files), *self.stale]:
            if source := _same_file(path, self.inputs):
                which = "an input" if source == path else f"the same file as the input, {source}"
                raise IndepError(f"{path} is {which}; give the output another name")
        with ExitStack() as cleanup, ExitStack() as undo:
            drafts = [_draft(path, content, cleanup) for path, content in files]
            for path in filter(os.path.isfile, self.stale):
                with _failing(f"can't remove {path}"):
                    _set_aside(path, cleanup, undo)
            placed: list[tuple[str, os.stat_result]] = []
            for (path, _), draft in zip(files, drafts, strict=True):
                # Only a file that exists shows that two names are one, as A.svg and a.svg may be.
                if other := _same_file(path, placed):
                    raise IndepError(f"the outputs {other} and {path} are one file; rename one")
                with _failing(f"can't write {path}"):
                    target = os.path.realpath(path)
                    if len(self.writes) > 1 and os.path.exists(target):  # a later one may fail
                        _set_aside(target, cleanup, undo)
                    os.replace(draft, target)
                    if len(self.writes) > 1:
                        undo.callback(os.unlink, target)
                    placed.append((path, os.stat(target)))
            for path, content in streams:
                with _failing(f"can't write {path}"), open(path, "ab") as stream:
                    stream.write(_encoded(path, content))
            undo.pop_all()


def _is_stream(path: str) -> bool:
    """A device or a pipe is written to, never replaced."""
    special = os.path.exists(path) and not os.path.isfile(path)
    return special or bool(_OPEN_STREAM.fullmatch(path))


def _same_file(path: str, others: Iterable[tuple[str, os.stat_result]]) -> str | None:
    with suppress(OSError, ValueError):
        status = os.stat(path)
        return next((name for name, other in others if os.path.samestat(status, other)), None)
    return None


def _encoded(path: str, content: bytes | str) -> bytes:
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    return gzip.compress(data, mtime=0) if path.lower().endswith(".gz") else data


def _draft(path: str, content: bytes | str, cleanup: ExitStack) -> str:
    with _failing(f"can't write {path}"):
        if not os.path.basename(path):
            raise IndepError("it has no file name")
        target = os.path.realpath(path)
        if os.path.exists(target) and not os.access(target, os.W_OK):
            raise IndepError("it is read-only")
        with open(draft := _temporary_beside(target, cleanup), "xb") as file:
            if os.path.exists(target):
                os.chmod(draft, os.stat(target).st_mode)
            file.write(_encoded(path, content))
    return draft


def _set_aside(path: str, cleanup: ExitStack, undo: ExitStack) -> None:
    old = _hidden_beside(path)
    os.replace(path, old)
    undo.callback(os.replace, old, path)
    # If it could not be put back, it is the only copy.
    cleanup.push(lambda failure, *_: None if failure else os.unlink(old))


def _hidden_beside(path: str) -> str:
    return os.path.join(os.path.dirname(path), f".{os.urandom(8).hex()}.tmp")


def _temporary_beside(path: str, cleanup: ExitStack) -> str:
    name = _hidden_beside(path)

    @cleanup.callback
    def remove() -> None:
        if os.path.exists(name):
            os.unlink(name)

    return name


@contextmanager
def _failing(action: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        raise IndepError(f"{action}: {getattr(error, 'strerror', None) or error}") from None
