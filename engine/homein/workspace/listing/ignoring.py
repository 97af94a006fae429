"""Ignore files, read as git reads them."""

import codecs
import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from homein.workspace.git.commands import decode_path
from homein.workspace.globs import compile_regex, glob_regex

GIT_IGNORE = ".gitignore"
OWN_IGNORE = ".homeinignore"

_WITHOUT_TRAILING_SPACES = re.compile(r"(?:\\.?|[^\\ ]| ++(?!\Z))*+", re.DOTALL)


@dataclass(frozen=True)
class _Rule:
    regex: str
    ignores: bool
    is_anchored: bool
    folders_only: bool


@dataclass(frozen=True)
class _Run:
    """Neighbouring rules with one effect, joined so that a path costs two matches however many there are."""

    ignores: bool
    names: re.Pattern[str]
    paths: re.Pattern[str]


@dataclass(frozen=True)
class IgnoreFile:
    base: str
    """The absolute folder that its patterns are relative to, ending in `/`."""
    for_files: tuple[_Run, ...]
    for_folders: tuple[_Run, ...]


IgnoreChain = tuple[IgnoreFile, ...]
"""The ignore files in force in a folder, innermost first."""


def extend_chain(chain: IgnoreChain, base: str, content: bytes, *, ignore_case: bool = False) -> IgnoreChain:
    return (IgnoreFile(base, *_compile(content, ignore_case)), *chain) if content else chain


def is_ignored(chain: IgnoreChain, location: str, name: str, *, is_folder: bool) -> bool | None:
    """True if the entry at this absolute location is ignored, False if a `!` rule keeps it, None if no rule applies."""
    for file in chain:
        for run in file.for_folders if is_folder else file.for_files:
            if run.names.fullmatch(name) or run.paths.fullmatch(location, len(file.base)):
                return run.ignores
    return None


@lru_cache(maxsize=1024)
def _compile(content: bytes, ignore_case: bool) -> tuple[tuple[_Run, ...], tuple[_Run, ...]]:
    lines = decode_path(content.removeprefix(codecs.BOM_UTF8))
    rules = [rule for line in reversed(lines.split("\n")) if (rule := _parse(line.removesuffix("\r")))]
    flags = re.IGNORECASE if ignore_case else 0
    return _runs([rule for rule in rules if not rule.folders_only], flags), _runs(rules, flags)


def _parse(line: str) -> _Rule | None:
    if line.startswith("#") or not (trimmed := _WITHOUT_TRAILING_SPACES.match(line)):
        return None
    glob = trimmed[0].removeprefix("!")
    body = glob.removesuffix("/")
    regex = glob_regex(body.removeprefix("/"))
    return None if regex is None else _Rule(regex, not line.startswith("!"), "/" in body, glob.endswith("/"))


def _runs(rules: list[_Rule], flags: int) -> tuple[_Run, ...]:
    runs = []
    for ignores, group in groupby(rules, key=lambda rule: rule.ignores):
        members = list(group)
        names = "|".join(rule.regex for rule in members if not rule.is_anchored) or "(?!)"
        paths = "|".join(rule.regex for rule in members if rule.is_anchored) or "(?!)"
        runs.append(_Run(ignores, compile_regex(names, flags), compile_regex(paths, flags)))
    return tuple(runs)
