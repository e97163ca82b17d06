"""Write files whole or not at all: a full disk or an interrupt leaves what was there before."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Write a draft of every file, and only then move the drafts into place."""
    with _drafts(contents) as drafts:
        for path, draft in drafts.items():
            with _blaming(path), draft.open("wb") as file:
                file.write(contents[path])
                file.flush()
                os.fsync(file.fileno())
        for path, draft in drafts.items():
            with _blaming(path):
                if path.exists():
                    shutil.copymode(path, draft)
                draft.replace(_target(path))


def require_writable(paths: Iterable[Path]) -> None:
    """Fail now, before the slow work, where `write_files` would fail later. Changes nothing."""
    with _drafts(paths):
        pass


@contextmanager
def _drafts(paths: Iterable[Path]) -> Iterator[dict[Path, Path]]:
    """A place for each path's draft, in a hidden folder beside it: a rename cannot cross disks."""
    hidden = f".rbflab-{secrets.token_hex(4)}"
    drafts = {}
    with ExitStack() as cleanup:
        for path in paths:
            with _blaming(path):
                target = _target(path)
                _require_replaceable(target)
                scratch = target.parent / hidden
                for folder in reversed(target.parents):
                    if not folder.exists():
                        cleanup.callback(_remove_if_empty, folder)
                        folder.mkdir(exist_ok=True)
                cleanup.callback(shutil.rmtree, scratch, ignore_errors=True)
                scratch.mkdir(exist_ok=True)
                drafts[path] = scratch / target.name
        yield drafts


def _target(path: Path) -> Path:
    """The file behind any symbolic links, so that a link stays a link."""
    return Path(os.path.realpath(path))


def _require_replaceable(target: Path) -> None:
    if target.is_file():
        # Fails on a read-only file, and on Windows on one that a viewer holds open.
        target.open("r+b").close()
        return
    for place in (target, *target.parents):
        if place.exists() and (place == target or not place.is_dir()):
            raise OSError(errno.EEXIST, f"{place} is in the way")


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """Make an error name the user's file, and not its draft."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, f"cannot write {path}: {error.strerror}.") from None
