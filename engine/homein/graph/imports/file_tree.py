"""Look-ups among a project's paths."""

from collections.abc import Collection, Iterable
from functools import cached_property
from posixpath import commonprefix


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder and name else folder or name


def ancestors(path: str) -> Iterable[str]:
    """The folders above a path, innermost first and ending with the root, ""."""
    while path:
        path = folder_of(path)
        yield path


def nearest(paths: Collection[str], to: str) -> str:
    """The path that shares the most folders with another; the shortest of those."""
    return min(paths, key=lambda path: (-commonprefix([path, to]).count("/"), len(path), path))


class FileTree:
    """Each table is built when it is first needed."""

    def __init__(self, paths: Collection[str]) -> None:
        self._paths = paths

    @cached_property
    def files(self) -> frozenset[str]:
        return frozenset(self._paths)

    @cached_property
    def folders(self) -> dict[str, list[str]]:
        """The files directly in each folder that has any."""
        folders: dict[str, list[str]] = {}
        for path in self._paths:
            folders.setdefault(path.rpartition("/")[0], []).append(path)
        return folders

    @cached_property
    def _files_by_name(self) -> dict[str, list[str]]:
        return _by_name(self._paths)

    @cached_property
    def _folders_by_name(self) -> dict[str, list[str]]:
        return _by_name(self.folders)

    def first(self, stem: str, suffixes: Iterable[str]) -> str:
        """The first file that is the stem with one of the suffixes, or ""."""
        for suffix in suffixes:
            if (path := (stem + suffix).lstrip("/")) in self.files:
                return path
        return ""

    def files_ending(self, tail: str) -> list[str]:
        """The files whose last components are `tail`."""
        folder, _, name = tail.rpartition("/")
        namesakes = self._files_by_name.get(name, [])
        # Thousands of files may be called __init__.py or index.js; their folders' names tell them apart.
        if folder and len(self._folders_by_name.get(folder.rpartition("/")[2], ())) < len(namesakes):
            return [path for found in self.folders_ending(folder) if (path := f"{found}/{name}") in self.files]
        return _ending(namesakes, tail)

    def folders_ending(self, tail: str) -> list[str]:
        return _ending(self._folders_by_name.get(tail.rpartition("/")[2], []), tail)

    def files_in(self, folder: str, suffixes: tuple[str, ...]) -> list[str]:
        return sorted(path for path in self.folders.get(folder, ()) if path.endswith(suffixes))


def _by_name(paths: Iterable[str]) -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for path in paths:
        table.setdefault(path.rpartition("/")[2], []).append(path)
    return table


def _ending(paths: list[str], tail: str) -> list[str]:
    ending = "/" + tail
    return [path for path in paths if path.endswith(ending) or path == tail]
