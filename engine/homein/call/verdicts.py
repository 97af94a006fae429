"""The host's `relevant` and `irrelevant`, as a session keeps them."""

from dataclasses import replace

from homein.lookup.paths import folder_meant, paths_meant
from homein.remarks import Remark
from homein.reply.files import FileCache
from homein.request import Request
from homein.sessions.state import Session

MAX_RELEVANT = 2_000


def with_verdicts(session: Session, request: Request, files: FileCache) -> tuple[Session, list[Remark]]:
    """A later verdict on a file replaces an earlier one. The files and gaps that they rule out are forgotten.

    What is irrelevant is kept as it was named, so it covers any number of files, and those that are made later.
    """
    if not (request.relevant or request.irrelevant):
        return session, []
    meant = {typed: paths_meant(typed, files) for typed in (*request.relevant, *request.irrelevant)}
    notes = [note for _, on_path in meant.values() for note in on_path]
    good = dict.fromkeys(path for typed in request.relevant for path in meant[typed][0])
    bad = {path for typed in request.irrelevant for path in meant[typed][0]}
    named = [files.locate(typed) for typed in request.irrelevant if meant[typed][0]]
    plain = [path for path in named if path in bad or (path and folder_meant(path, files))]
    globs = [path for path in named if path not in plain]
    earlier = [path for path in session.relevant if path not in bad and path not in good]
    relevant = [path for path in (*earlier, *good) if path not in plain]
    if len(relevant) > MAX_RELEVANT:
        notes.append(Remark("too_many_relevant", kept=MAX_RELEVANT, count=len(relevant)))
    session = replace(
        session,
        relevant=relevant[-MAX_RELEVANT:],
        irrelevant=list(dict.fromkeys([*(path for path in session.irrelevant if path not in good), *plain])),
        irrelevant_globs=list(dict.fromkeys([*session.irrelevant_globs, *globs])),
    )
    rejects = session.rejects
    kept_files = [file for file in session.files if not rejects(file.path)]
    kept_gaps = [gap for gap in session.gaps if not (gap.path and rejects(gap.path))]
    return replace(session, files=kept_files, gaps=kept_gaps), notes
