"""Several folders as one root: the first keeps its paths, and each other one lies under its name."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple


class Mount(NamedTuple):
    folder: Path
    prefix: str = ""  # of its paths; it ends in "/", but for the first folder's

    def inner(self, path: str) -> str:
        """A path of the whole root, relative to this folder."""
        return path[len(self.prefix) :]


@dataclass(frozen=True)
class Joined:
    mounts: tuple[Mount, ...]

    def __truediv__(self, path: str) -> Path:
        mount = mount_of(self, path)
        return mount.folder / mount.inner(path)

    def __str__(self) -> str:
        return ", ".join(f"{folder} as {prefix}" if prefix else str(folder) for folder, prefix in self.mounts)


Root = Path | Joined


def joined(folders: Sequence[Path]) -> Root:
    """A name that another folder or an entry of the first one has already gets a number."""
    first, *others = dict.fromkeys(folders)
    mounts = {"": first}
    for folder in others:
        for name in chain([folder.name], (f"{folder.name}-{number}" for number in count(2))):
            is_free = not os.path.lexists(first / name) or Path(os.path.realpath(first / name)) == folder
            if is_free and f"{name}/" not in mounts:
                mounts[f"{name}/"] = folder
                break
    return Joined(tuple(Mount(folder, prefix) for prefix, folder in mounts.items())) if others else first


def mounts_of(root: Root) -> tuple[Mount, ...]:
    return root.mounts if isinstance(root, Joined) else (Mount(root),)


def mount_of(root: Root, path: str) -> Mount:
    if isinstance(root, Path):
        return Mount(root)
    return next(mount for mount in reversed(root.mounts) if f"{path}/".startswith(mount.prefix))


def path_of(root: Root, location: Path) -> str | None:
    """The path of a real location, or None outside the root. Where folders nest, it belongs to the innermost."""
    around = [mount for mount in mounts_of(root) if location.is_relative_to(mount.folder)]
    if not around:
        return None
    folder, prefix = max(around, key=lambda mount: len(mount.folder.parts))
    return (prefix + "/".join(location.relative_to(folder).parts)).removesuffix("/")


def is_own(root: Root, path: str) -> bool:
    """False for the second path that a file has where one folder lies in another."""
    return isinstance(root, Path) or path_of(root, root / path) == path.removesuffix("/")
