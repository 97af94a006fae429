"""Keeps one root's index fresh, in the background, and hands out snapshots of it."""

import logging
import shutil
import sqlite3
import threading
import time
from contextlib import closing
from pathlib import Path

from filelock import Timeout

from homein.control import Control
from homein.errors import HomeinError
from homein.index import folders
from homein.index.catalog import Catalog
from homein.index.contents import Contents, Document
from homein.index.fulltext import IndexDamagedError
from homein.index.history import History, stored_commits, update_history
from homein.index.snapshot import Snapshot
from homein.index.stored import StoredIndex
from homein.storage import is_damage, private_folder, unwritable
from homein.workspace import Listing, Workspace, head_commit

PATIENCE_SECONDS = 10  # then a call is answered from the part that is indexed
FIRST_STAGE_SECONDS = 7  # a long build is published in stages, the first within a call's patience
STAGE_SECONDS = 20
POLL_SECONDS = 0.2

logger = logging.getLogger(__name__)


class Project:
    """A root, its files and its index. Thread-safe."""

    def __init__(self, root: Path, cache: Path, contents: Contents) -> None:
        self.root = root
        self.workspace = Workspace(root)
        self.folder = folders.folder_of(cache, root)
        self.progress = (0, 0)  # files indexed, files listed
        self._cache = cache
        self._contents = contents
        self._stored: StoredIndex | None = None
        self._changed = threading.Condition()
        self._thread: threading.Thread | None = None
        self._asked = self._answered = 0  # a call is fresh once a pass that began after it has ended
        self._listing: Listing | None = None
        self._snapshot: Snapshot | None = None
        self._failure: Exception | None = None
        self._damaged = self._closed = False

    def refresh(self) -> int:
        """Starts bringing the index up to date, and returns at once."""
        with self._changed:
            self._asked += 1
            if self._thread is None and not self._closed:
                self._failure = None
                self._thread = threading.Thread(target=self._work, name="homein-index", daemon=True)
                self._thread.start()
            return self._asked

    def ready(self) -> Snapshot | None:
        """The project as it is now, if that needs no indexing."""
        with self._changed:
            listing, snapshot = self._listing, self._snapshot
        # A file that was written just now can change again under the same stamp.
        if snapshot and listing and not listing.unsettled and self.workspace.scan() is listing:
            return snapshot if head_commit(self.root) == snapshot.history.head else None
        return None

    def completed(self, control: Control) -> Snapshot | None:
        """The whole project as it is now, unless that means waiting for a first or a long build."""
        earlier = self._snapshot
        snapshot = self.snapshot(control) if earlier and not earlier.pending else None
        return snapshot if snapshot and not snapshot.pending else None

    def snapshot(self, control: Control) -> Snapshot | None:
        """The project as it is now. A long build gives the part that is ready, or None while there is none."""
        if ready := self.ready():
            return ready
        snapshot = self._snapshot
        ticket = self.refresh()
        # Once part of a long build is searchable, calls stop waiting for the rest.
        deadline = time.monotonic() + (0 if snapshot and snapshot.pending else PATIENCE_SECONDS)
        while True:
            with self._changed:
                if self._changed.wait_for(lambda: self._answered >= ticket or not self._thread, POLL_SECONDS):
                    if self._answered < ticket:
                        raise self._failure or HomeinError("homein is shutting down.")
                    return self._snapshot
                if not control.patient and time.monotonic() > deadline:
                    return self._snapshot if self._snapshot and self._snapshot.pending else None
            control.check_cancelled()
            control.progress(*self.progress, "indexing")

    def document(self, path: str) -> Document:
        """A file as it is on disk, without waiting for the index."""
        return self._contents.document(self.root, path)

    def report_damage(self) -> None:
        """Has the next snapshot come from an index that is built anew."""
        with self._changed:
            self._damaged = True
            self._listing = self._snapshot = None

    def stored_counts(self) -> tuple[int, int, int, int]:
        """Files listed, indexed and skipped, and commits, as the stored index has them."""
        listing = self.workspace.scan()
        entries, commits = {}, 0
        if (self.folder / "catalog.db").exists():
            try:
                with closing(Catalog(self.folder)) as catalog:
                    catalog.reload()
                    entries, commits = catalog.entries, stored_commits(self.folder)
            except sqlite3.DatabaseError as error:
                if not is_damage(error):
                    raise unwritable(self._cache, error) from error
        fresh = sum(
            path in entries and entries[path].stamp in (0, stamp) and bool(entries[path].key)
            for path, stamp in listing.files.items()
        )
        return len(listing.files), fresh, len(listing.skipped), commits

    def rest(self) -> None:
        """Gives back watches and open files. A call that is still running takes them up again."""
        with self._changed:
            if self._thread is None:
                self._close_stored()
        self.workspace.close()

    def stop(self) -> None:
        """Tells the background work to end."""
        with self._changed:
            self._closed = True

    def close(self) -> None:
        self.stop()
        if thread := self._thread:
            thread.join(timeout=2)
        self.rest()

    def _work(self) -> None:
        try:
            while True:
                with self._changed:
                    ticket = self._asked
                    if self._closed or self._answered == ticket:
                        self._thread = None
                        self._changed.notify_all()
                        return
                if self._pass():
                    with self._changed:
                        self._answered = ticket
                        self._changed.notify_all()
        except Exception as error:  # handed to the waiting calls
            self._close_stored()
            with self._changed:
                stored_badly = isinstance(error, OSError | sqlite3.Error | IndexDamagedError)
                self._failure = unwritable(self._cache, error) if stored_badly else error
                self._thread = self._listing = None
                self._changed.notify_all()

    def _pass(self) -> bool:
        """One stage of indexing under the root's lock. True if the index is then complete."""
        private_folder(self.folder.parent)
        try:
            with folders.lock_of(self.folder).acquire(timeout=POLL_SECONDS, poll_interval=0.01):
                try:
                    complete = self._stage()
                except (IndexDamagedError, sqlite3.DatabaseError) as error:
                    if not isinstance(error, IndexDamagedError) and not is_damage(error):
                        raise
                    logger.warning("The index of %s is damaged (%s) and is built again.", self.root, error)
                    self._damaged = True
                    complete = self._stage()
        except Timeout:
            return False
        if not complete:
            time.sleep(0.05)  # lets another process take its turn, and see this stage
        return complete

    def _stage(self) -> bool:
        stored = self._open()
        listing, head = self.workspace.scan(), head_commit(self.root)
        earlier = self._snapshot
        history = earlier.history if earlier else History()
        total = len(listing.files)

        def advance(left: int) -> None:
            if self._closed:
                raise HomeinError("homein is shutting down.")
            self.progress = (total - left, total)

        left = stored.update(listing, STAGE_SECONDS if earlier and earlier.pending else FIRST_STAGE_SECONDS, advance)
        if not left and history.head != head:
            history = update_history(self.root, self.folder, head)
        snapshot = Snapshot(self.root, listing, *stored.load(), self._contents, history, earlier, left)
        if not left and folders.mark_used(self.folder, self.root):
            self._contents.keep((entry.key for entry in snapshot.files.values()), folders.UNUSED_DAYS)
        with self._changed:
            self.progress = (total - left, total)
            self._snapshot, self._listing = snapshot, None if left else listing
        return not left

    def _open(self) -> StoredIndex:
        """Opens the stored index, again if it was damaged or another process has replaced or removed it."""
        if self._damaged:
            self._close_stored()
            shutil.rmtree(self.folder, ignore_errors=True)
            self._damaged = False
        if self._stored and not self._stored.is_current():
            self._close_stored()
        if self._stored is None:
            if not self.folder.exists():
                folders.mark_used(private_folder(self.folder), self.root)
            self._stored = StoredIndex(self.root, self.folder, self._contents)
            self._stored.load()
        return self._stored

    def _close_stored(self) -> None:
        stored, self._stored = self._stored, None
        if stored:
            stored.close()
