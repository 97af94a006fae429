"""The files that one call reads, and which of their lines the host already has."""

import hashlib
import os
import zlib
from collections.abc import Sequence
from functools import cached_property

from homein.index.contents import Document
from homein.index.project import Project
from homein.sessions.session import Sent
from homein.workspace import Listing, Unreadable


def content_of(lines: Sequence[str]) -> str:
    return hashlib.blake2b("\n".join(lines).encode(), digest_size=8).hexdigest()


def checksum(line: str) -> int:
    return zlib.crc32(line.encode())


def position_of(sent: Sent, lines: Sequence[str]) -> int | None:
    """The line at which what was sent now starts, or None if it has changed."""
    length = sent.end_line - sent.start_line + 1

    def stands_at(start: int) -> bool:
        return content_of(lines[start - 1 : start - 1 + length]) == sent.content

    if stands_at(sent.start_line):
        return sent.start_line
    starts = [number for number, line in enumerate(lines, 1) if checksum(line) == sent.first_line]
    return next(filter(stands_at, sorted(starts, key=lambda start: abs(start - sent.start_line))), None)


class Shelf:
    """Reads each file once, so that everything in a reply comes from one version of it."""

    def __init__(self, project: Project, sent: Sequence[Sent]) -> None:
        self.project = project
        self.sent = sent
        self.unreadable: dict[str, str] = {}
        self._documents: dict[str, Document] = {}
        self._delivered: dict[str, tuple[dict[int, int], list[Sent]]] = {}

    @cached_property
    def listing(self) -> Listing:
        return self.project.workspace.scan()

    def why_skipped(self, path: str) -> str | None:
        """Asks the workspace only when it must: without file events, each answer costs a sweep of the tree."""
        if path in self.listing.files or not os.path.lexists(self.project.root / path):
            return None
        return self.project.workspace.why_skipped(path)

    def document(self, path: str) -> Document | None:
        """None if it cannot be read; `unreadable` then has the reason."""
        if path not in self._documents and path not in self.unreadable:
            try:
                self._documents[path] = self.project.document(path)
            except Unreadable as error:
                self.unreadable[path] = error.reason
        return self._documents.get(path)

    def delivered(self, path: str) -> dict[int, int]:
        """The lines of a file, as it is now, that earlier replies held, each with its chunk's number."""
        return self._compare(path)[0]

    def outdated(self, path: str) -> list[Sent]:
        """What was sent of a file and has changed since."""
        return self._compare(path)[1]

    def _compare(self, path: str) -> tuple[dict[int, int], list[Sent]]:
        if path not in self._delivered:
            lines: dict[int, int] = {}
            outdated = []
            for sent in (sent for sent in self.sent if sent.path == path):
                document = self.document(path)
                start = position_of(sent, document.lines) if document else None
                if start is None:
                    outdated.append(sent)
                else:
                    lines |= dict.fromkeys(range(start, start + sent.end_line - sent.start_line + 1), sent.number)
            self._delivered[path] = (lines, outdated)
        return self._delivered[path]
