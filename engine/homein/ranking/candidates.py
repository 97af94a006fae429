"""Gathers the few dozen files that are worth scoring."""

from collections.abc import Collection

from homein.index.snapshot import Snapshot
from homein.ranking.naming import MAX_NAMESAKES, named_files
from homein.ranking.query import Query
from homein.workspace import Kind

SOURCE_CANDIDATES = 40
OTHERS_SEARCHED = 120  # only the best few of each kind are scored
PER_OTHER_KIND = {Kind.TEST: 6, Kind.DOCS: 3, Kind.CONFIG: 3}
ASKED_KIND_CANDIDATES = 20
NAMED_CANDIDATES = 25
VOTED_CANDIDATES = 8
COMMITS = 30


class Candidates:
    """Files come from the full-text index, from the names in the task, and from similar commits."""

    def __init__(self, query: Query, snapshot: Snapshot) -> None:
        self.query = query
        self.snapshot = snapshot
        self.named_files = named_files(query.task, snapshot)
        self.votes = {view: self._votes(view) for view in ("all", "title")}

    def gather(self, asked: Collection[Kind] = (), among: Collection[str] | None = None) -> set[str]:
        found = {*self._searched(asked, among), *self._named(), *self._voted()}
        return found if among is None else {path for path in found if path in among}

    def _votes(self, view: str) -> dict[str, float]:
        """Past commits that read like the task vote for their files."""
        votes: dict[str, float] = {}
        commits = self.snapshot.history.matching(self.query.weights(view, 30), COMMITS)
        for score, paths in commits:
            for path in paths:
                votes[path] = votes.get(path, 0.0) + (score / commits[0][0]) ** 3 / len(paths) ** 0.5
        return votes

    def _searched(self, asked: Collection[Kind], among: Collection[str] | None) -> list[str]:
        clauses = self.query.clauses()
        found = [path for path, _ in self.snapshot.search(clauses, SOURCE_CANDIDATES, "source", among)]
        spare = (SOURCE_CANDIDATES - len(found)) // 4  # a project may have little that counts as source
        if among is not None:
            spare = SOURCE_CANDIDATES
        room = {
            kind: spare + (ASKED_KIND_CANDIDATES if kind in asked else PER_OTHER_KIND.get(kind, 1)) for kind in Kind
        }
        for path, _ in self.snapshot.search(clauses, OTHERS_SEARCHED * (4 if asked else 1), "other", among):
            kind = Kind(self.snapshot.files[path].kind)
            room[kind] -= 1
            if room[kind] >= 0:
                found.append(path)
        return found

    def _named(self) -> list[str]:
        task, snapshot = self.query.task, self.snapshot
        defining: list[str] = []
        for mention in task.mentions:
            count = snapshot.count("defines", mention.name) if mention.marked or task.is_symbol else 0
            if len(defining) < NAMED_CANDIDATES and count and (count <= MAX_NAMESAKES or task.is_symbol):
                holders = snapshot.holders("defines", mention.name)
                source = [path for path in holders if snapshot.files[path].kind == Kind.SOURCE]
                defining += [path for path in source[:NAMED_CANDIDATES] or holders[:1] if path not in defining]
        return [named.path for named in self.named_files][:NAMED_CANDIDATES] + defining

    def _voted(self) -> list[str]:
        files, votes = self.snapshot.files, self.votes["all"]
        source = [path for path in votes if path in files and files[path].kind == Kind.SOURCE]
        return sorted(source, key=lambda path: (-votes[path], path))[:VOTED_CANDIDATES]
