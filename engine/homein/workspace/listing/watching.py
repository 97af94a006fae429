"""Linux file events, without a thread.

The kernel queues an event before the call that caused it returns, so draining the queue at the start of a scan
finds every change that finished before it.
"""

import errno
import os
import re
import struct
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field

_MODIFY, _ATTRIB, _CLOSE_WRITE, _MOVED_FROM, _MOVED_TO, _CREATE, _DELETE = 0x2, 0x4, 0x8, 0x40, 0x80, 0x100, 0x200
_DELETE_SELF, _MOVE_SELF, _UNMOUNT, _OVERFLOW = 0x400, 0x800, 0x2000, 0x4000
_ONLY_FOLDER, _DONT_FOLLOW, _NOT_UNLINKED, _IS_FOLDER = 0x1000000, 0x2000000, 0x4000000, 0x40000000
_CHANGES = _MODIFY | _ATTRIB | _CLOSE_WRITE | _MOVED_FROM | _MOVED_TO | _CREATE | _DELETE | _DELETE_SELF | _MOVE_SELF
_EVENT = struct.Struct("iIII")

# On these every write passes through this kernel. Network, FUSE and virtual machine shares can change unseen.
_LOCAL_FILE_SYSTEMS = frozenset(
    {"ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "bcachefs", "jfs", "tmpfs", "ramfs", "overlay"}
)


@dataclass
class Changes:
    """Folders, relative to the root and ending in `/`; the root is the empty string."""

    touched: set[str] = field(default_factory=set)
    """An entry of theirs changed."""
    replaced: set[str] = field(default_factory=set)
    """They came, went or moved, so nothing known about what is under them holds."""


class Watcher:
    """Watches single folders. Where it cannot, or runs out of watches, `drain` says that nothing is known."""

    def __init__(self, base: str, *, enabled: bool = True) -> None:
        self._base = base
        self._folders: dict[int, set[str]] = {}  # A bind mount gives one folder two names.
        self._watches: dict[str, int] = {}
        self._queue: _Descriptor | None = None
        if sys.platform == "linux" and enabled and is_local(base, _read_mounts()):
            import ctypes  # Parser processes import this package and never watch.

            self._libc = ctypes.CDLL(None, use_errno=True)
            self._last_error = ctypes.get_errno
            if (descriptor := self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)) >= 0:
                self._queue = _Descriptor(descriptor)

    def add(self, folder: str) -> None:
        """Call before reading the folder, so that no change falls between the two."""
        if self._queue is None:
            return
        location = os.fsencode((self._base + folder)[:-1])
        flags = _CHANGES | _ONLY_FOLDER | _DONT_FOLLOW | _NOT_UNLINKED
        watch = self._libc.inotify_add_watch(self._queue.number, location, flags)
        if watch < 0:
            # A folder that is gone or closed to us is not read either, and its parent reports when that changes.
            if self._last_error() not in (errno.ENOENT, errno.ENOTDIR, errno.EACCES, errno.ENAMETOOLONG):
                self.close()
        elif self._watches.get(folder) != watch:
            self.remove(folder)
            self._watches[folder] = watch
            self._folders.setdefault(watch, set()).add(folder)

    def remove(self, folder: str) -> None:
        if self._queue is None or (watch := self._watches.pop(folder, None)) is None:
            return
        self._folders[watch].discard(folder)
        if not self._folders[watch]:
            del self._folders[watch]
            self._libc.inotify_rm_watch(self._queue.number, watch)

    def drain(self) -> Changes | None:
        """What changed since the last call, or None if that is not known."""
        if self._queue is None:
            return None
        changes = Changes()
        is_complete = True
        for watch, flags, name in _events(self._queue.number):
            if flags & (_OVERFLOW | _UNMOUNT):
                is_complete = False
            for folder in self._folders.get(watch, ()):
                changes.touched.add(folder)
                if name and flags & _IS_FOLDER:
                    changes.replaced.add(f"{folder}{os.fsdecode(name)}/")
                elif flags & (_DELETE_SELF | _MOVE_SELF):
                    changes.replaced.add(folder)
        return changes if is_complete and "" not in changes.replaced else None

    def close(self) -> None:
        """Also hands every watch back: they are a limited resource that editors need too."""
        self._queue = None
        self._folders.clear()
        self._watches.clear()


class _Descriptor:
    """Closed when it is dropped, so that a workspace that is never closed leaks nothing."""

    def __init__(self, number: int) -> None:
        self.number = number
        self._close = os.close

    def __del__(self) -> None:
        self._close(self.number)


def _events(descriptor: int) -> Iterator[tuple[int, int, bytes]]:
    while True:
        try:
            data = os.read(descriptor, 1 << 16)
        except BlockingIOError:
            return
        offset = 0
        while offset < len(data):
            watch, flags, _, length = _EVENT.unpack_from(data, offset)
            offset += _EVENT.size + length
            yield watch, flags, data[offset - length : offset].rstrip(b"\0")
        if len(data) < 1 << 15:  # The queue was empty a moment ago; a busy writer must not keep us here.
            return


def _read_mounts() -> str:
    try:
        with open("/proc/self/mounts", "rb") as mounts:
            return os.fsdecode(mounts.read())
    except OSError:
        return ""


def is_local(base: str, mounts: str) -> bool:
    """Whether the file system that holds `base`, and each one mounted under it, reports all of its changes."""
    holder, holder_is_local = "", False
    for line in mounts.split("\n"):
        if len(fields := line.split(" ")) < 3:
            continue
        point = re.sub(r"\\([0-7]{3})", lambda escape: chr(int(escape[1], 8)), fields[1]).rstrip("/") + "/"
        if base.startswith(point):
            if len(point) >= len(holder):
                holder, holder_is_local = point, fields[2] in _LOCAL_FILE_SYSTEMS
        elif point.startswith(base) and fields[2] not in _LOCAL_FILE_SYSTEMS:
            return False
    return holder_is_local
