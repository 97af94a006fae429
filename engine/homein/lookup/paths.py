"""The files that a typed path, folder or glob means."""

from collections.abc import Collection

from rapidfuzz import fuzz, process

from homein.errors import HomeinError
from homein.remarks import Remark
from homein.reply.files import FileCache
from homein.workspace import PathFilter, mask


def located(typed: str, files: FileCache) -> str | Remark:
    """A remark for a path outside the root: one wrong path does not cost the others their answer."""
    try:
        return files.locate(typed)
    except HomeinError as error:
        return Remark("refused", message=mask(str(error)))


def nearest_path(path: str, paths: Collection[str]) -> str | None:
    """The listed path that a wrong one most likely means."""
    name = path.rpartition("/")[2].lower()
    namesakes = [other for other in paths if other.rpartition("/")[2].lower() == name]
    best = process.extractOne(path, sorted(namesakes or paths), scorer=fuzz.ratio, score_cutoff=0 if namesakes else 50)
    return best[0] if best else None


def missing(path: str, paths: Collection[str]) -> Remark:
    return Remark("no_such_path", path=mask(path), nearest=nearest_path(path, paths))


def paths_meant(typed: str, files: FileCache, *, whole_folders: bool = False) -> tuple[list[str], list[Remark]]:
    """The listed files, or why there are none."""
    listed, path = files.listing.files, located(typed, files)
    if isinstance(path, Remark):
        return [], [path]
    if path in listed or (whole_folders and any(other.startswith(path + "/") for other in listed)):
        return [path], []
    if found := sorted(filter(PathFilter([path]).allows, listed) if path else listed):
        return found, []
    reason = files.why_skipped(path)
    return [], [Remark("not_searched", path=path, reason=reason) if reason else missing(path, listed)]
