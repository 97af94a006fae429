"""What the two versions of some files say about their definitions: added, changed, renamed or deleted."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from rapidfuzz import fuzz

from homein.index.contents import Document
from homein.lookup.changes.faults import Fault, is_in_conflict, is_overlooked, is_still_written, leaves_open
from homein.lookup.changes.versions import Versions
from homein.lookup.targets import Defined
from homein.reply.candidate import Range
from homein.result import ChangeStatus

MAX_DIFFED_LINES = 10_000  # between the first change and the last; difflib can be quadratic
MAX_LOOSE_RANGES = 4  # of a file's changes outside definitions; more become one range
MAX_CHECKED = 50  # of a file's deleted definitions, for whether their lines are still there
MAX_RENAME_PAIRS = 10_000
MIN_ALIKE, MIN_ALIKE_LINES = 85, 4  # in percent, for a rename with edits; shorter bodies are alike by chance


class Edit(NamedTuple):
    status: ChangeStatus
    old: Defined | None
    new: Defined | None
    is_doubtful: bool = False  # its file is half-written

    @property
    def subject(self) -> Defined:
        subject = self.new or self.old
        assert subject
        return subject

    @property
    def has_new_signature(self) -> bool:
        return bool(self.old and self.new and not self.is_doubtful and _signature(self.old) != _signature(self.new))


@dataclass(frozen=True)
class FileDiff:
    versions: Versions

    @property
    def is_known(self) -> bool:
        """Whether each version that exists has its text."""
        item = self.versions
        return bool((item.old or not item.was) and (item.new or item.is_deleted))

    @cached_property
    def hunks(self) -> list[tuple[range, range]]:
        """The old lines and the new lines of each change."""
        old, new = (document.lines if document else [] for document in (self.versions.old, self.versions.new))
        head = _shared(old, new)
        tail = _shared(old[head:][::-1], new[head:][::-1])
        old, new = old[head : len(old) - tail], new[head : len(new) - tail]
        edits: Sequence[tuple[str, int, int, int, int]] = [("replace", 0, len(old), 0, len(new))]
        if max(len(old), len(new)) <= MAX_DIFFED_LINES:
            edits = SequenceMatcher(None, old, new).get_opcodes()
        return [
            (range(head + 1 + first, head + 1 + past), range(head + 1 + new_first, head + 1 + new_past))
            for kind, first, past, new_first, new_past in edits
            if kind != "equal"
        ]

    @cached_property
    def new_lines(self) -> frozenset[int]:
        return frozenset(line for _, lines in self.hunks for line in lines)

    @cached_property
    def _parsed_edits(self) -> list[Edit]:
        return list(_compared(self.versions)) if self.is_known else []

    @cached_property
    def fault(self) -> Fault | None:
        old, new = self.versions.old, self.versions.new
        if new and is_in_conflict(new) and not (old and is_in_conflict(old)):
            return "conflict"
        if not (old and new):
            return None
        edits = [edit for edit in self._parsed_edits if edit.old and edit.old.definition.kind != "section"]
        gone = [edit.old for edit in edits if edit.old and not edit.new][:MAX_CHECKED]
        if any(item.definition.kind != "variable" and is_overlooked(item, new) for item in gone):
            return "syntax"
        before, after = (
            [document.lines[line - 1] for hunk in self.hunks for line in hunk[side]]
            for side, document in enumerate((old, new))
        )
        # Brackets alone tell little, since strings and comments have them too.
        seems_broken = any(edit.has_new_signature for edit in edits) and leaves_open(before, after, "()")
        seems_swallowed = any(is_still_written(item, new) for item in gone) and leaves_open(before, after)
        return "syntax" if seems_swallowed or (seems_broken and any(map(_has_open_head, edits))) else None

    @property
    def edits(self) -> list[Edit]:
        """Of a half-written file, without the definitions that only seem to have come or gone."""
        old, new = self.versions.old, self.versions.new
        if not (self.fault and old and new):
            return self._parsed_edits
        names = {item.qualified for item in old.facts.definitions}

        def is_real(edit: Edit) -> bool:
            if edit.status == "added":
                return edit.subject.definition.qualified not in names and not is_still_written(edit.subject, old)
            return edit.status == "changed" or not is_still_written(edit.subject, new)

        return [edit._replace(is_doubtful=True) for edit in self._parsed_edits if is_real(edit)]

    def loose_ranges(self) -> list[Range]:
        """The changes outside every definition, such as imports. Deleted lines go by the line that follows them."""
        old, new = self.versions.old, self.versions.new
        if not (old and new):
            return []
        ranges, old_loose, new_loose = [], _loose_lines(old), _loose_lines(new)
        for before, after in self.hunks:
            if lines := [line for line in after if line in new_loose]:
                ranges.append((lines[0], lines[-1]))
            elif not old_loose.isdisjoint(before):
                at = max(1, min(after.start, len(new.lines)))
                ranges.append((at, at))
        return ranges if len(ranges) <= MAX_LOOSE_RANGES else [(ranges[0][0], ranges[-1][1])]


def edits_of(diffs: Sequence[FileDiff]) -> list[Edit]:
    """What is added or deleted with the definition around it is not listed apart."""
    edits = [edit for diff in diffs for edit in diff.edits]
    gone = _outermost([edit.old for edit in edits if edit.old and not edit.new])
    come = _outermost([edit.new for edit in edits if edit.new and not edit.old])
    kept = [edit for edit in edits if edit.old and edit.new]
    if len(gone) * len(come) <= MAX_RENAME_PAIRS:
        pairs = [(likeness, old, new) for old in gone for new in come if (likeness := _likeness(old, new))]
        for _, old, new in sorted(pairs, key=lambda pair: -pair[0]):
            if old in gone and new in come:
                gone.remove(old)
                come.remove(new)
                kept.append(Edit("renamed", old, new))
    return [*kept, *(Edit("added", None, new) for new in come), *(Edit("deleted", old, None) for old in gone)]


def _compared(versions: Versions) -> Iterator[Edit]:
    """Definitions pair up by name, and overloads by their text, their signature and then their order."""
    olds, news = _by_name(versions.old), _by_name(versions.new)
    for name in {**news, **olds}:
        before, after = olds.get(name, []), news.get(name, [])
        for sameness in (_lines, _own_text, _signature, lambda _: None):
            for old in list(before):
                if new := next((new for new in after if sameness(new) == sameness(old)), None):
                    before.remove(old)
                    after.remove(new)
                    if sameness not in (_lines, _own_text):
                        yield Edit("changed", old, new)
        yield from (Edit("deleted", old, None) for old in before)
        yield from (Edit("added", None, new) for new in after)


def _by_name(document: Document | None) -> dict[str, list[Defined]]:
    found: dict[str, list[Defined]] = {}
    if document:
        for item in document.facts.definitions:
            found.setdefault(item.qualified, []).append(Defined(document, item))
    return found


def _outermost(items: Collection[Defined]) -> list[Defined]:
    labels = {item.label for item in items}
    owners = (item.label.removesuffix(f".{item.definition.name}") for item in items)
    return [item for item, owner in zip(items, owners, strict=True) if owner == item.label or owner not in labels]


def _lines(item: Defined) -> list[str]:
    return item.document.lines[item.definition.start - 1 : item.definition.end]


def _has_open_head(edit: Edit) -> bool:
    document, own = edit.subject
    return edit.has_new_signature and leaves_open((), document.lines[own.line - 1 : own.signature_end], "()")


def _own_text(item: Defined) -> list[str]:
    """Without the definitions inside it, so that a class does not change with each of its methods."""
    own, lines = item.definition, dict(enumerate(_lines(item), item.definition.start))
    if own.end > own.line:
        for inner in item.document.facts.definitions:
            if own.line < inner.start <= own.end:
                for line in range(inner.start, inner.end + 1):
                    lines.pop(line, None)
    return [line.rstrip() for line in lines.values() if line.strip()]


def _signature(item: Defined) -> str:
    """Without its name or spacing. Only what callers must follow has one."""
    own = item.definition
    if own.kind not in ("function", "class", "macro", "declaration"):
        return ""
    text = "".join("".join(item.document.lines[own.line - 1 : own.signature_end]).split())
    if own.signature_end == own.end and own.kind != "declaration":  # the body is on the same line
        text = text.partition(")")[0]
    return text.replace(own.name, "", 1).replace(",)", ")")


def _likeness(old: Defined, new: Defined) -> float:
    """Zero unless one may have become the other: under another name in its file, or under its own elsewhere."""
    before, after = old.definition, new.definition
    if before.kind != after.kind or not (old.document.path == new.document.path or before.name == after.name):
        return 0.0
    first = "\n".join(map(str.strip, _lines(old))).replace(before.name, after.name)
    second = "\n".join(map(str.strip, _lines(new)))
    is_long = before.end - before.start + 1 >= MIN_ALIKE_LINES
    return fuzz.ratio(first, second, score_cutoff=MIN_ALIKE if is_long else 100)


def _loose_lines(document: Document) -> set[int]:
    lines = {number for number, line in enumerate(document.lines, 1) if line.strip()}
    return lines.difference(*(range(item.start, item.end + 1) for item in document.facts.definitions))


def _shared(first: Sequence[str], second: Sequence[str]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((at for at, (one, other) in pairs if one != other), min(len(first), len(second)))
