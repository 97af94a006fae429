"""Where indexes live in the cache, and when they are removed."""

import hashlib
import os
import shutil
import time
from pathlib import Path

from filelock import FileLock, Timeout

from homein.workspace import Root, mounts_of

FORMAT = 4  # raise it when terms, records, masking or the stored layout change
UNUSED_DAYS = 30
DAY = 86_400
_MARKER = "root"


def format_folder(cache: Path) -> Path:
    return cache / f"index-{FORMAT}"


def folder_of(cache: Path, root: Root) -> Path:
    return format_folder(cache) / "roots" / hashlib.sha256(os.fsencode(str(root))).hexdigest()[:20]


def lock_of(folder: Path) -> FileLock:
    """The lock that writers hold. It lies outside the folder, which may be deleted under it."""
    return FileLock(folder.with_suffix(".lock"), mode=0o600)


def mark_used(folder: Path, root: Root) -> bool:
    """Records whose index this is. True when that was last done over a day ago, or never."""
    marker = folder / _MARKER
    if marker.exists() and time.time() - marker.stat().st_mtime < DAY:
        return False
    marker.touch(mode=0o600)
    marker.write_bytes(os.fsencode(mounts_of(root)[0].folder))
    return True


def remove_unused(cache: Path) -> None:
    """Removes the indexes of folders that are gone or long unused, and formats that have no index left."""
    for version in cache.glob("index-*"):
        for marker in list(version.glob(f"roots/*/{_MARKER}")):
            try:
                unused = time.time() - marker.stat().st_mtime > UNUSED_DAYS * DAY
                if unused or not os.path.isdir(marker.read_bytes()):
                    with lock_of(marker.parent).acquire(blocking=False):
                        shutil.rmtree(marker.parent)
            except (Timeout, OSError):
                continue  # another process is using it or has removed it
        if version != format_folder(cache) and not any(version.glob("roots/*/")):
            shutil.rmtree(version, ignore_errors=True)
