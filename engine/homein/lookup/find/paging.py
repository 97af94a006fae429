"""Keeps a `find`'s place from page to page, though the host edits the hits in between and their lines move."""

import secrets
import threading
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from cachetools import LRUCache

from homein.errors import HomeinError
from homein.lookup.find.order import Group
from homein.lookup.find.patterns import Pattern
from homein.reply.files import FileCache
from homein.reply.sent import checksum
from homein.sessions.state import Seen, Unfinished
from homein.workspace import mask

MAX_MARKS = 2_000  # of hits that are still to come; later ones are only counted
_unmasked = LRUCache[str, list[str]](1_000)  # patterns with a secret in them, which no session may store
_lock = threading.Lock()


def unseen(groups: Sequence[Group], seen: Seen, files: FileCache) -> list[Group]:
    """The hits that no page has shown, those of a half-shown group first."""
    begun = [replace(group, lines=_rest_of(group, seen, files)) for group in groups if _key(group) == seen.group]
    met = {*seen.done, seen.group}
    return [*begun, *(group for group in groups if _key(group) not in met)]


def _rest_of(group: Group, seen: Seen, files: FileCache) -> list[int]:
    """A hit is known by its text. One with new text was edited: it is to come only if one that was to come is gone."""
    to_come, texts = dict(seen.marks), _checksums(group, files)
    known, edited = [], []
    for line in sorted(texts, reverse=True):
        if texts[line] not in to_come:
            edited.append(line)
        elif to_come[texts[line]]:
            to_come[texts[line]] -= 1
            known.append(line)
    kept = {*known, *edited[: seen.left - len(known)]}
    return [line for line in group.lines if line in kept]


def seen_after(count: int, left: Sequence[Group], groups: Sequence[Group], seen: Seen, files: FileCache) -> Seen:
    """Once the first `count` hits of `left`, which is what `unseen` left of `groups`, are shown too."""
    done = list(seen.done)
    for group in left:
        if count < len(group.lines):
            whole = next(other for other in groups if (other.path, other.in_tests) == (group.path, group.in_tests))
            rest = group.lines[count:]
            if len(rest) == len(whole.lines):
                break
            texts = _checksums(whole, files)
            to_come = Counter(texts[line] for line in rest if line in texts)
            shown = [texts[line] for line in texts.keys() - set(rest)]
            marks = {text: to_come[text] for text in (*shown, *list(to_come)[:MAX_MARKS])}
            return Seen(done, _key(group), len(rest), list(marks.items()))
        done.append(_key(group))
        count -= len(group.lines)
    return Seen(done)


def _key(group: Group) -> int:
    return checksum(f"{group.path}/tests" if group.in_tests else group.path)


def _checksums(group: Group, files: FileCache) -> dict[int, int]:
    lines = document.lines if (document := files.document(group.path)) else []
    return {line: checksum(lines[line - 1].strip()) for line in group.lines if line <= len(lines)}


def stored(patterns: list[str]) -> dict[str, object]:
    """The fields of `Unfinished` for them. A masked regex means something else, so the real one stays in memory."""
    masked, ticket = list(map(mask, patterns)), ""
    if masked != patterns:
        with _lock:
            _unmasked[ticket := secrets.token_hex(8)] = patterns
    return {"find": masked, "find_ticket": ticket}


def restored(left: Unfinished, repeated: Sequence[str]) -> list[str]:
    """The patterns to go on with. Another process has them only if the call repeats them."""
    if not left.find_ticket:
        return left.find
    with _lock:
        known = _unmasked.get(left.find_ticket)
    retried = [other.written for typed in repeated if (other := Pattern(typed).as_regex)]
    real = {mask(written): written for written in known or (*repeated, *retried)}
    if not real.keys() >= set(left.find):
        raise HomeinError("The last `find` was not stored, as it looks like a secret. Repeat it beside `more`.")
    return [real[masked] for masked in left.find]
