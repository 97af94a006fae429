"""The commits that lead to HEAD: what their messages say and which files they changed."""

import json
import shutil
from collections import Counter
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from homein.index.fulltext import FullText, IndexDamagedError, Reader, document_id
from homein.index.terms import pack, spell, spelled
from homein.storage import open_shared, transaction
from homein.workspace import read_commits, recent_commits

MAX_COMMITS = 10_000
MAX_FILES_A_COMMIT = 40  # larger commits are reformatting and moves
MAX_MESSAGE = 1_000
HALF_LIFE = 400  # commits
_SCHEMA = """
CREATE TABLE IF NOT EXISTS commits (id INTEGER PRIMARY KEY, paths TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS state (name TEXT PRIMARY KEY, value TEXT NOT NULL);
"""


@dataclass(frozen=True)
class History:
    """Past changes. Empty where there is no git."""

    head: str | None = None
    changes: Mapping[str, int] = field(default_factory=dict)  # commits per path
    recent: Mapping[str, float] = field(default_factory=dict)  # the same, with older commits fading
    paths: Mapping[int, str] = field(default_factory=dict)  # each commit's files, one a line
    reader: Reader | None = None

    def matching(self, terms: Mapping[int, float], limit: int) -> list[tuple[float, list[str]]]:
        """The score and files of the commits whose messages match best."""
        if self.reader is None:
            return []
        hits = self.reader.search({("message", spell(term)): weight for term, weight in terms.items()}, 2 * limit)
        hits.sort(key=lambda hit: (-round(hit[1], 3), hit[0]))
        return [(score, self.paths[commit].split("\n")) for commit, score in hits[:limit] if commit in self.paths]

    def changed_with(self, path: str) -> dict[str, float]:
        """For each other file, the share of this file's commits that changed it too."""
        if self.reader is None:
            return {}
        commits = self.reader.holding("paths", f"{document_id(path):x}", 300)
        counts = Counter(other for commit in commits for other in self.paths.get(commit, path).split("\n"))
        return {other: count / (len(commits) + 3) for other, count in counts.items() if other != path}


def update_history(root: Path, folder: Path, head: str | None) -> History:
    """Brings the stored history to `head` and loads it. The caller holds the root's lock."""
    if head is None:
        return History()
    with closing(open_shared(folder / "history.db", _SCHEMA)) as database:
        state = dict(database.execute("SELECT * FROM state"))
        if not state:  # new, or a write was interrupted
            shutil.rmtree(folder / "history", ignore_errors=True)
            database.execute("DELETE FROM commits")
        text = FullText(folder / "history", ("message", "paths"))
        paths: dict[int, str] = dict(database.execute("SELECT * FROM commits"))
        if state.get("head") != head or text.reader().size != sum(map(bool, paths.values())):
            wanted = {document_id(commit): commit for commit in recent_commits(root, MAX_COMMITS)}
            database.execute("DELETE FROM state")
            gone = paths.keys() - wanted.keys()
            added = _write(text, root, {key: commit for key, commit in wanted.items() if key not in paths}, gone)
            paths = {key: added.get(key) or paths.get(key, "") for key in wanted}
            state = {"head": head, "activity": json.dumps(_activity(list(paths.values())))}
            with transaction(database):
                database.executemany("DELETE FROM commits WHERE id = ?", ((key,) for key in gone))
                database.executemany("INSERT INTO commits VALUES (?, ?)", added.items())
                database.executemany("INSERT INTO state VALUES (?, ?)", state.items())
    try:
        changes, recent = json.loads(state["activity"])
    except (KeyError, TypeError, ValueError) as error:
        raise IndexDamagedError(f"the history's state: {error}") from error
    return History(head, changes, recent, paths, text.reader())


def stored_commits(folder: Path) -> int:
    with closing(open_shared(folder / "history.db", _SCHEMA)) as database:
        count: int = database.execute("SELECT count(*) FROM commits").fetchone()[0]
        return count


def _write(text: FullText, root: Path, new: dict[int, str], gone: set[int]) -> dict[int, str]:
    added = dict.fromkeys(new, "")
    with text.writing() as writer:
        for key in gone:
            writer.remove(key)
        for commit in read_commits(root, list(new.values())):
            if 0 < len(commit.paths) <= MAX_FILES_A_COMMIT:
                key = document_id(commit.id)
                added[key] = "\n".join(commit.paths)
                files = " ".join(f"{document_id(path):x}" for path in commit.paths)
                writer.add(key, {"message": spelled(pack(commit.message[:MAX_MESSAGE])), "paths": files})
    return added


def _activity(newest_first: list[str]) -> tuple[dict[str, int], dict[str, float]]:
    changes: Counter[str] = Counter()
    recent: dict[str, float] = {}
    for age, paths in enumerate(filter(None, newest_first)):
        weight = 0.5 ** (age / HALF_LIFE)
        for path in paths.split("\n"):
            changes[path] += 1
            recent[path] = recent.get(path, 0.0) + weight
    return changes, {path: round(weight, 3) for path, weight in recent.items()}
