"""Reading and writing whole files, with errors that name the file and the cause."""

import gzip
import os
import zlib
from io import BufferedIOBase
from typing import IO, TypeAlias

from indep.errors import IndepError, TooLargeError

FilePath: TypeAlias = str | os.PathLike[str]

MAX_BYTES = 40 * 2**20  # the densest text takes 90 times its size in memory


def read_bytes(path: FilePath, limit: int = MAX_BYTES) -> bytes:
    """A file's content, unpacked if its name ends in `.gz`."""
    path = os.fspath(path)
    try:
        with gzip.open(path) if path.lower().endswith(".gz") else open(path, "rb") as file:
            return read_stream(file, path, limit)
    except TooLargeError:
        raise
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise IndepError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def read_stream(stream: BufferedIOBase | IO[bytes], source: str, limit: int = MAX_BYTES) -> bytes:
    """All of a stream, in pieces, so that the limit itself is never allocated."""
    pieces: list[bytes] = []
    size = 0
    while piece := stream.read(2**16):
        pieces.append(piece)
        if (size := size + len(piece)) > limit:
            raise TooLargeError(f"{source} holds more than the limit of {limit // 2**20:,} MiB")
    return b"".join(pieces)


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
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    if os.fspath(path).lower().endswith(".gz"):
        data = gzip.compress(data, mtime=0)
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a device or pipe is not replaced
            with open(path, "wb") as stream:
                stream.write(data)
        else:
            _replace(os.path.realpath(path), data)
    except OSError as error:
        raise IndepError(f"can't write {path}: {error.strerror}") from None


def _replace(target: str, data: bytes) -> None:
    draft = os.path.join(os.path.dirname(target), f".{os.urandom(8).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            if os.path.exists(target):
                os.chmod(draft, os.stat(target).st_mode)
            file.write(data)
        os.replace(draft, target)
    finally:
        if os.path.exists(draft):
            os.unlink(draft)
