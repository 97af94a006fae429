"""The files and definitions that a task names outright."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from homein.index.facts import Facts
from homein.index.snapshot import PACKAGE_STEMS, Snapshot
from homein.ranking.task.frames import Place
from homein.ranking.task.parsing import Mention, Task, Zone
from homein.syntax import Definition

MAX_NAMESAKES = 8  # a name shared by more files than this points at none of them


@dataclass(frozen=True)
class NamedFile:
    """A project file that a path, a frame or a module name in the task may mean."""

    path: str
    certainty: float  # shared between namesakes
    place: Place
    is_module: bool = False


@dataclass(frozen=True)
class NamedDefinition:
    """A definition whose name the task mentions."""

    path: str
    definition: Definition
    mention: Mention
    certainty: float
    qualified: bool  # the task also names its class or module

    @property
    def is_in_title(self) -> bool:
        """Whether the title gives it as code, in just its spelling."""
        return self.mention.zone == Zone.TITLE and self.mention.marked and self.mention.name == self.definition.name


def named_files(task: Task, snapshot: Snapshot) -> list[NamedFile]:
    found = [
        NamedFile(path, certainty, place) for place in task.places for path, certainty in _meant(place.path, snapshot)
    ]
    for mention in task.mentions:
        if mention.scopes and mention.zone != Zone.TRACE:
            written = "/".join([*mention.scopes, mention.name])
            found += [NamedFile(*meant, Place(written), True) for meant in _meant(written, snapshot, module=True)]
    return found


def _meant(written: str, snapshot: Snapshot, *, module: bool = False) -> Iterator[tuple[str, float]]:
    """The project's paths that end most like a written one."""
    parts = written.lower().strip("/").split("/")
    stem, _, extension = parts[-1].partition(".")
    if not extension and len(parts) == 1:
        return
    lengths = {}
    ending = "/".join(parts[-1:] if extension else parts[-2:])
    for path in snapshot.layout.by_stem.get(stem, ()):
        if ending not in path.lower():
            continue
        own = path.lower().split("/")
        if not extension:
            own[-1] = own[-1].partition(".")[0]
            if own[-1] in PACKAGE_STEMS and own[-1] != stem:
                own.pop()
        same = [a == b for a, b in zip(reversed(parts), reversed(own), strict=False)]
        length = same.index(False) if False in same else len(same)
        elsewhere = (
            length == 1 and len(own) > 1 and any(part.endswith("-packages") or part[:7] == "python3" for part in parts)
        )
        if length >= (1 if extension else 2) and not elsewhere and not (module and snapshot.files[path].kind == "docs"):
            lengths[path] = length
    longest = max(lengths.values(), default=0)
    best = [path for path, length in lengths.items() if length == longest]
    if len(best) <= MAX_NAMESAKES:
        for path in best:
            yield path, (1.0 if lengths[path] > 1 or len(parts) == 1 or "/" not in path else 0.5) / len(best)


def named_definitions(
    task: Task, snapshot: Snapshot, paths: Sequence[str], facts: Sequence[Facts]
) -> list[NamedDefinition]:
    """Looks the task's names up in the candidate files."""
    by_name: dict[str, list[Mention]] = {}
    for mention in task.mentions:
        by_name.setdefault(mention.name.lower(), []).append(mention)
    counts = {name: count for name in by_name if (count := snapshot.count("defines", name))}
    found = []
    for path, known in zip(paths, facts, strict=True):
        for name in known.defined_among(counts.keys()):
            for at in known.named.get(name, ()):
                definition = known.definitions[at]
                if definition.kind == "section":
                    continue
                scopes = definition.qualified.lower().split(".")[:-1]
                homes = {*scopes, *re.split(r"[/.]", path.lower())[-3:-1]}
                for mention in by_name[name]:
                    qualified = bool(mention.scopes) and mention.scopes[-1].lower().replace("_", "") in homes
                    certainty = (1.0 if mention.name == definition.name else 0.3) / (
                        1 if qualified else counts[name]
                    ) ** 0.5
                    found.append(NamedDefinition(path, definition, mention, certainty, qualified))
    return found
