"""The commits that lead to HEAD: what their messages say and which files they changed."""

import marshal
import os
import zlib
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, islice, zip_longest
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from homein.index.facts import Ints, Terms
from homein.index.terms import pack
from homein.workspace import Kind, Mount, Root, head_commit, kind_of, mounts_of, read_commits, recent_commits

MAX_COMMITS = 10_000
MAX_FILES_A_COMMIT = 40  # larger commits are reformatting and moves
MAX_MESSAGE = 1_000
HALF_LIFE, VOTE_HALF_LIFE = 400, 2_000  # commits
_FILE = "history.bin"

Floats = NDArray[np.float64]
Stored = tuple[bytes, str, int]  # a commit's packed message, its paths one a line, and how many of them are source


class History:
    """Past changes, numbered from the newest. Empty where there is no git."""

    def __init__(self, head: str | None = None, commits: Sequence[Stored] = ()) -> None:
        self.head = head
        useful = [commit for commit in commits if commit[1]]
        self.size = len(useful)
        paths = "\n".join(commit[1] for commit in useful).split("\n") if useful else []
        self.paths = list(dict.fromkeys(paths))
        self.number = {path: at for at, path in enumerate(self.paths)}
        # One link for each file of each commit.
        self.link_path: Ints = np.fromiter(map(self.number.__getitem__, paths), np.int64, len(paths))
        self.link_commit: Ints = np.repeat(np.arange(self.size), [commit[1].count("\n") + 1 for commit in useful])
        self.share: Floats = 1 / np.maximum([commit[2] for commit in useful], 1.0)  # of a commit, for each of its files
        self._messages = b"".join(commit[0] for commit in useful)
        self._lengths = np.array([len(commit[0]) // 4 for commit in useful], dtype=np.int64)

    @cached_property
    def changes(self) -> Floats:
        """How many commits changed each path."""
        return self.per_path(np.ones(self.size))

    @cached_property
    def recent(self) -> Floats:
        """The same, with older commits fading."""
        return self.per_path(0.5 ** (np.arange(self.size) / HALF_LIFE))

    @cached_property
    def effort(self) -> Floats:
        """The same, with each commit shared between its source files."""
        return self.per_path(self.share)

    @cached_property
    def say(self) -> Floats:
        """How much a commit's vote counts for each of its files."""
        return self.share * 0.5 ** (np.arange(self.size) / VOTE_HALF_LIFE)

    def per_path(self, per_commit: Floats) -> Floats:
        """Sums a value of each commit over the paths that it changed. A last, zero entry stands for unknown paths."""
        return np.bincount(self.link_path, per_commit[self.link_commit], len(self.paths) + 1).astype(float)

    def numbers(self, paths: list[str]) -> Ints:
        return np.array([self.number.get(path, len(self.paths)) for path in paths], dtype=np.int64)

    def commits_of(self, paths: Sequence[str]) -> Ints:
        """The commits that changed any of some paths."""
        return np.unique(self.link_commit[np.isin(self.link_path, self.numbers(list(paths)))])

    @cached_property
    def _postings(self) -> tuple[Terms, NDArray[np.int32], NDArray[np.float32]]:
        """Each term of each message, sorted: the term, the commit, and BM25's saturated count."""
        terms = np.frombuffer(self._messages, dtype="<u4").astype(np.int64)
        keys, counts = np.unique(
            terms * MAX_COMMITS + np.repeat(np.arange(self.size), self._lengths), return_counts=True
        )
        terms, commits = np.divmod(keys, MAX_COMMITS)
        relative_length = self._lengths[commits] * self.size / max(len(self._messages) // 4, 1)
        strength = counts / (counts + 0.3 + 0.9 * relative_length)
        return terms.astype(np.uint32), commits.astype(np.int32), strength.astype(np.float32)

    def mentioning(self, terms: Terms) -> tuple[Ints, Ints, Floats]:
        """The commits whose messages hold any of some terms: the commit, which term, and how strongly."""
        known, commits, strength = self._postings
        starts = known.searchsorted(terms)
        counts = known.searchsorted(terms, side="right") - starts
        at = np.repeat(starts - (counts.cumsum() - counts), counts) + np.arange(counts.sum())
        return commits[at].astype(np.int64), np.repeat(np.arange(len(terms)), counts), strength[at].astype(float)

    def changed_with(self, path: str) -> Floats:
        """For each path, the share of this file's commits that changed it too."""
        number = self.number.get(path, len(self.paths))
        touched = np.zeros(self.size, dtype=bool)
        touched[self.link_commit[self.link_path == number]] = True
        counts = np.bincount(self.link_path[touched[self.link_commit]], minlength=len(self.paths) + 1)
        together = counts / (touched.sum() + 3)
        together[number] = 0
        return np.asarray(together)


def head_of(root: Root) -> str | None:
    """It changes when any folder's commit does."""
    return " ".join(head_commit(mount.folder) or "" for mount in mounts_of(root)).strip() or None


def update_history(root: Root, folder: Path, head: str | None) -> History:
    """Brings the stored history up to date and loads it. The caller holds the root's lock.

    The commits of several folders take turns, so that each one's latest count as recent.
    """
    turns = zip_longest(*(_updated(mount, _file_of(mount, folder)).values() for mount in mounts_of(root)))
    return History(head, list(islice(filter(None, chain.from_iterable(turns)), MAX_COMMITS)))


def _updated(mount: Mount, file: Path) -> dict[str, Stored]:
    root = mount.folder
    if (head := head_commit(root)) is None:
        return {}
    stored_head, commits = _load(file)
    if stored_head != head:
        wanted = recent_commits(root, MAX_COMMITS)
        new = [commit for commit in wanted if commit not in commits]
        is_source: dict[str, bool] = {}
        for commit in read_commits(root, new) if new else ():
            if len(commit.paths) <= MAX_FILES_A_COMMIT:
                paths = [path for path in commit.paths if "\n" not in path]
                is_source |= {path: kind_of(path) == Kind.SOURCE for path in paths if path not in is_source}
                message = pack(commit.message[:MAX_MESSAGE].replace("\n", " "))
                listed = "\n".join(mount.prefix + path for path in paths)
                commits[commit.id] = (message, listed, sum(map(is_source.__getitem__, paths)))
        commits = {commit: commits.get(commit, (b"", "", 0)) for commit in wanted}
        _save(file, head, commits)
    return commits


def stored_commits(mount: Mount, folder: Path) -> int:
    return len(_load(_file_of(mount, folder))[1])


def _file_of(mount: Mount, folder: Path) -> Path:
    return folder / (mount.prefix.replace("/", ".") + _FILE)


def _load(file: Path) -> tuple[str, dict[str, Stored]]:
    """Nothing if the file is missing or damaged: git still has it all."""
    try:
        data = file.read_bytes()
    except FileNotFoundError:
        data = b""
    is_whole = len(data) > 4 and zlib.crc32(data[4:]) == int.from_bytes(data[:4])
    stored: tuple[str, dict[str, Stored]] = marshal.loads(data[4:]) if is_whole else ("", {})
    return stored


def _save(file: Path, head: str, commits: dict[str, Stored]) -> None:
    data = marshal.dumps((head, commits), 4)
    draft = file.with_name(f"{file.name}.new")
    draft.touch(mode=0o600)
    draft.write_bytes(zlib.crc32(data).to_bytes(4) + data)
    os.replace(draft, file)
