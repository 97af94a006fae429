"""What `homein doctor` looks at. Each check yields findings; none stops the others."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from homein.engine import Engine
from homein.errors import HomeinError
from homein.settings import Settings
from homein.storage import private_folder
from homein.tokens import load_counter
from homein.workspace import check_root
from homein.workspace.roots import enclosing_repository
from homein_server.finding import Finding
from homein_server.host_checks import host_entries, own_server

__all__ = ["Finding", "examine"]


def examine(settings: Settings) -> Iterator[Finding]:
    """Findings as they are made, since a handshake takes a second or two."""
    roots: list[Path] = []
    for root in settings.roots:
        try:
            roots.append(check_root(root))
            yield Finding("ok", "root", str(enclosing_repository(roots[-1]) if settings.repository else roots[-1]))
        except HomeinError as error:
            yield Finding("FAIL", "root", str(error))
    storage = [_folder("cache", settings.cache_dir), _folder("state", settings.state_dir)]
    yield from storage
    yield _git()
    yield _counter(settings)
    if settings.semantic:
        yield from _models(settings)
    if len(roots) == len(settings.roots) and all(finding.level == "ok" for finding in storage):
        yield from _indexes(settings)
        yield own_server(settings, roots)
        yield from host_entries(roots[0])


def _folder(subject: str, folder: Path) -> Finding:
    try:
        tempfile.TemporaryFile(dir=private_folder(folder)).close()
    except OSError as error:
        remedy = "Mend its permissions, or set HOMEIN_HOME to a folder that you can write."
        return Finding("FAIL", subject, f"cannot write {folder}: {error.strerror}", remedy)
    return Finding("ok", subject, str(folder))


def _git() -> Finding:
    if path := shutil.which("git"):
        return Finding("ok", "git", path)
    return Finding("note", "git", "not on PATH", "Install git, so that past commits help the ranking.")


def _counter(settings: Settings) -> Finding:
    name = load_counter(settings.encoding, settings.cache_dir).name
    if name == settings.encoding:
        return Finding("ok", "counter", name)
    detail = f"{settings.encoding} is not on disk, so tokens are estimated, about 15% high"
    return Finding("note", "counter", detail, "Run `homein setup` for exact counts.")


def _models(settings: Settings) -> Iterator[Finding]:
    from homein.semantic.models import check_installed, locate
    from homein.semantic.preparing import models_of

    for subject, name in models_of(settings).items():
        try:
            check_installed()
            yield Finding("ok", subject, f"{name}, in {locate(name, settings.cache_dir).folder}")
        except HomeinError as error:
            yield Finding("FAIL", subject, str(error))


def _indexes(settings: Settings) -> Iterator[Finding]:
    try:
        with closing(Engine(settings)) as engine:
            statuses = engine.index_status()
    except (HomeinError, OSError) as error:
        yield Finding("FAIL", "index", str(error), f"Delete {settings.cache_dir} and run `homein index`.")
        return
    for status in statuses:
        if status.indexed:
            yield Finding("ok", "index", f"{status.indexed:,} of {status.files:,} files, in {status.folder}")
        else:
            remedy = "The server builds it when it starts; `homein index` builds it now."
            yield Finding("note", "index", f"none yet for {status.root}", remedy)
