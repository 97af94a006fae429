"""The answer to `changes`: its tables, from a diff's files, edits, users and tests."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from homein.lookup.answer import Context, Tables
from homein.lookup.changes.edits import Edit, FileDiff, edits_of
from homein.lookup.changes.tests import tests_for
from homein.lookup.changes.users import user_tables, users_of
from homein.lookup.changes.versions import sifted, versions_of
from homein.lookup.find import reading_order
from homein.remarks import Remark
from homein.reply.tables import Table
from homein.result import Change, ChangeStatus
from homein.workspace import mask
from homein.workspace.git.diffs import WORKING, Difference, comparison_of, differences
from homein.workspace.git.revisions import require_git

MAX_FILES = 200  # a larger diff is summed up by folder
MAX_FOLDERS = 25
MAX_UNREAD = 3  # that are named
MAX_TESTS = 8


def changes(typed: str, context: Context) -> Tables:
    files, target = context.files, mask(typed)
    require_git(files.project.root, "changes")
    files.project.refresh()  # the index catches up while git compares
    compared = comparison_of(files.project.root, typed)
    every = differences(files.project.root, compared)
    changed, unread = sifted((item for item in every if context.paths.allows(item.path)), files, context.control)
    skipped = dict(sorted(unread.items(), key=lambda item: item[1] == "binary")[:MAX_UNREAD])
    facts: Mapping[str, Any] = {"target": "" if typed.lower() == WORKING else target, "unread": len(unread)}
    if len(changed) > MAX_FILES:
        heading = Remark("changes_by_folder", files=len(changed), most=MAX_FILES, **facts)
        return Tables([Table("changes", target, heading, _by_folder(changed), is_capped=True)], skipped=skipped)
    if changed:
        context.snapshot()  # it has parsed the new versions
    diffs = list(map(FileDiff, versions_of(changed, files, context.control)))
    edits = edits_of(diffs)
    heading = Remark("changes_in", files=len(diffs), definitions=len(edits), **facts)
    tables: list[Table[Any]] = [Table("changes", target, heading, _rows(diffs, edits))]
    if not diffs:
        return Tables(tables, skipped=skipped)
    users = users_of(diffs, edits, context)
    tests = tests_for(diffs, users.found, context)[:MAX_TESTS]
    tables += [
        *user_tables(users, diffs, target, context),
        Table("tests", target, Remark("tests_to_run", count=len(tests)), tests),
    ]
    has_moved_on = compared.new != WORKING and any(_differs_today(diff, context) for diff in diffs)
    return Tables(tables, [Remark("lines_of_revision")] if has_moved_on else [], skipped)


def _differs_today(diff: FileDiff, context: Context) -> bool:
    entry, new = context.snapshot().files.get(diff.versions.path), diff.versions.new
    return bool(new and not (entry and entry.key == new.facts.key))


def _rows(diffs: Sequence[FileDiff], edits: Sequence[Edit]) -> list[Change]:
    """Source before tests, and in a file by line. A row without a symbol or lines is about its whole file."""
    renamed = {diff.versions.was: diff.versions.path for diff in diffs if diff.versions.was}
    rows = [_row(edit, renamed) for edit in edits]
    with_edits = {row.path for row in rows}
    rows += [row for diff in diffs for row in _file_rows(diff, has_edits=diff.versions.path in with_edits)]
    return sorted(dict.fromkeys(rows), key=lambda row: (reading_order(row.path), row.start_line))


def _row(edit: Edit, renamed: Mapping[str, str]) -> Change:
    document, definition = edit.subject
    path, was = document.path if edit.new else renamed.get(document.path, document.path), ""
    if edit.status == "renamed" and edit.old:
        was = edit.old.definition.qualified if edit.old.document.path == path else edit.old.label
    return Change(
        path, definition.qualified, edit.status, definition.start, definition.end, edit.has_new_signature, was
    )


def _file_rows(diff: FileDiff, *, has_edits: bool) -> Iterator[Change]:
    item, loose = diff.versions, diff.loose_ranges()
    if item.is_deleted or not item.was:
        yield Change(item.path, "", "deleted" if item.is_deleted else "added")
    elif item.was != item.path:
        yield Change(item.path, "", "renamed", was=item.was)
    elif not (has_edits or loose):
        yield Change(item.path, "", "changed")
    yield from (Change(item.path, "", "changed", start, end) for start, end in loose)


def _by_folder(changed: Sequence[Difference]) -> list[Change]:
    """The fullest folders, as deep as their number allows. The rest are summed up in the folder above them."""
    parts = [item.path.split("/")[:-1] for item in changed]
    depths = range(1, max(map(len, parts)) + 1)
    depth = max((depth for depth in depths if len({tuple(each[:depth]) for each in parts}) <= MAX_FOLDERS), default=0)
    fullest = dict(Counter(tuple(each[: depth + 1]) for each in parts).most_common(MAX_FOLDERS))
    counts: Counter[tuple[str, ChangeStatus]] = Counter()
    for item, each in zip(changed, parts, strict=True):
        folder = each[: depth + 1] if tuple(each[: depth + 1]) in fullest else each[:depth]
        status: ChangeStatus = "added" if not item.old else "changed" if item.new else "deleted"
        counts["/".join(folder or ".") + "/", status] += 1
    return [Change(folder, "", status, files=count) for (folder, status), count in sorted(counts.items())]
