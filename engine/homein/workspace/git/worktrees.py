"""The other work trees of a repository, from git's files alone, since every call asks."""

import os
from collections.abc import Iterator
from pathlib import Path

from homein.workspace.git.commands import GitFolders, find_git_folders, git_folders_at, read_path

__all__ = ["top_of", "twins_of"]


def top_of(folder: Path) -> Path | None:
    """The top of the work tree that holds a folder."""
    folders = find_git_folders(folder)
    return Path(folders.top) if folders else None


def twins_of(folder: Path) -> Iterator[Path]:
    """The same folder in each other work tree that has it, the one that git last worked in first."""
    folders = find_git_folders(folder)
    if folders is None:
        return
    common = os.path.realpath(folders.common)
    for top in _listed_tops(folders):
        # The list is only files in this repository, so the other folder has to point back at it.
        if top != folders.top and os.path.realpath(git_folders_at(top).common) == common:
            twin = Path(top, folder.relative_to(folders.top))
            if twin.is_dir():
                yield twin


def _listed_tops(folders: GitFolders) -> Iterator[str]:
    try:
        with os.scandir(os.path.join(folders.common, "worktrees")) as entries:
            linked = sorted(entries, key=lambda entry: -entry.stat().st_mtime)
    except OSError:
        return
    for entry in linked:
        if pointer := read_path(os.path.join(entry, "gitdir")):
            yield os.path.realpath(os.path.dirname(os.path.join(entry, pointer)))
    if os.path.basename(folders.common) == ".git":
        yield os.path.realpath(os.path.dirname(folders.common))
