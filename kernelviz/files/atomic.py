"""Writing a file so that a crash or a full disk leaves the old one whole."""

import hashlib
import os
import shutil
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kernelviz.errors import InputError


class ChangedOnDisk(InputError):
    def __init__(self, path: Path, digest: str) -> None:
        super().__init__(f"Another window or program has changed “{path.name}” on disk.")
        self.digest = digest  # of what the file holds now


def digest_of(path: Path) -> str:
    """A hash of a file's contents. It is empty if there is no such file to read."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


@contextmanager
def replacing(path: Path, expected: str | None = None) -> Iterator[Path]:
    """Yield a scratch path to write to, which then takes the place of `path` in one step.

    Given the digest that is `expected` of the old file, a file with another is left as it is.
    """
    target = path.resolve()  # write through a link, not over it
    scratch = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise InputError(f"Cannot write {path}: it is read-only or not a file.")
        scratch.touch()
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            if expected is not None and (found := digest_of(target)) != expected:
                raise ChangedOnDisk(path, found)
            shutil.copymode(target, scratch)
        _move(scratch, target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def _move(scratch: Path, target: Path) -> None:
    try:
        scratch.replace(target)
    except PermissionError as error:
        if sys.platform == "win32":  # which says only "Access is denied" of a file that is open
            raise InputError(
                f"Cannot replace “{target.name}” while another program has it open. "
                "Close it there, or choose another name."
            ) from error
        raise
