"""Where `run` writes its result."""

import errno
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4


@contextmanager
def open_output(name: str | None) -> Iterator[BinaryIO]:
    """Opened before the run, so that a bad path fails at once. A file is replaced only by a complete one."""
    try:
        existing = Path(name).stat() if name else None
    except FileNotFoundError:
        existing = None
    if not name or (existing and _is_standard_output(existing)):
        yield sys.stdout.buffer
        sys.stdout.flush()
    elif name.endswith(("/", os.sep)):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), name)
    elif existing and not stat.S_ISREG(existing.st_mode):
        with Path(name).open("wb") as stream:  # a pipe or a device cannot be replaced; a folder fails here
            yield stream
    else:
        with _replacing(name, existing) as file:
            yield file


def _is_standard_output(file: os.stat_result) -> bool:
    """As with `-o /dev/stdout >> log`, where the shell has the file open and replacing it would lose it."""
    try:
        return os.path.samestat(file, os.fstat(sys.stdout.fileno()))
    except OSError:
        return False


@contextmanager
def _replacing(name: str, existing: os.stat_result | None) -> Iterator[BinaryIO]:
    """A draft beside the file, which takes its place if all goes well."""
    target = Path(os.path.realpath(name))  # a symbolic link stays, and what it points to is replaced
    if existing and not os.access(target, os.W_OK):  # renaming would get round a read-only file
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), name)
    draft = target.with_name(f".{uuid4().hex[:12]}.part")
    try:
        with draft.open("xb") as file:
            if existing:
                if sys.platform != "win32":
                    with suppress(PermissionError):  # only root may give a file away
                        os.chown(draft, existing.st_uid, existing.st_gid)
                draft.chmod(stat.S_IMODE(existing.st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        if error.filename in (None, draft, str(draft)):
            error.filename = name
        raise
    finally:
        with suppress(OSError):
            draft.unlink()
