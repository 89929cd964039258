"""The names that git would give to a file's content, in each form in which a checkout may hold it."""

import hashlib
import os
import stat
from collections.abc import Iterator

from evicard.base import git
from evicard.base.files import read_regular

_WHOLE_BYTES = 64 * 2**20
"""A larger file is read in pieces, and its line endings are taken as they are."""
_LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize %d\n"


def content_ids(path: str, digits: int) -> Iterator[str]:
    """First the id of the content with LF line endings; then as it is, with CRLF, and as a Git LFS pointer.

    A link's content is where it points, as git stores it. Yields nothing for what is neither a file nor a link.
    """
    try:
        status = os.lstat(path)
        if stat.S_ISLNK(status.st_mode):
            yield git.blob_id(os.fsencode(os.readlink(path).replace(os.sep, "/")), digits)
        elif stat.S_ISREG(status.st_mode):
            is_small = status.st_size <= _WHOLE_BYTES
            yield from _of_small_file(path, digits) if is_small else _of_large_file(path, status.st_size, digits)
    except PermissionError:
        yield git.blob_id(b"\0unreadable", digits)
    except (OSError, ValueError):
        return


def _of_small_file(path: str, digits: int) -> Iterator[str]:
    content = read_regular(path, _WHOLE_BYTES)
    forms = [content]
    if b"\0" not in content:
        # Looking for one byte is many times faster than replacing two.
        with_lf = content.replace(b"\r\n", b"\n") if b"\r" in content else content
        yield git.blob_id(with_lf, digits)
        forms.append(with_lf.replace(b"\n", b"\r\n"))
    for form in forms:
        yield git.blob_id(form, digits)
    yield git.blob_id(_LFS_POINTER % (hashlib.sha256(content).hexdigest().encode(), len(content)), digits)


def _of_large_file(path: str, size: int, digits: int) -> Iterator[str]:
    with open(path, "rb") as file:
        yield hashlib.file_digest(file, lambda: git.blob_hasher(size, digits)).hexdigest()
        file.seek(0)
        yield git.blob_id(_LFS_POINTER % (hashlib.file_digest(file, "sha256").hexdigest().encode(), size), digits)
