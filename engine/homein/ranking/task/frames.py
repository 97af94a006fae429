"""Stack frames and file names in a task's text."""

import re
from dataclasses import dataclass

_FILE = r"(?P<path>[^\s\"'():<>,`]{1,300}\.[A-Za-z]{1,6})"
# Each pattern, and whether its language prints the innermost frame last.
_FRAMES = (
    (re.compile(r'File "(?P<path>[^"\n]{1,300})", line (?P<line>\d{1,7})(?:, in (?P<name>\w+))?'), True),  # Python
    (re.compile(r"^(?:File )?(?P<path>\S{1,300}\.pyx?)(?::(?P<line>\d{1,7}),?:?)? in (?P<name>\w+)", re.M), True),
    (
        re.compile(r"\bat (?P<scope>[\w.$/]{1,300})\.(?P<name>[\w$<>]+)\(" + _FILE + r":(?P<line>\d{1,7})\)"),
        False,
    ),  # JVM
    (re.compile(r"\.(?P<name>\w+)\([^()\n]*\)\n\s+(?P<path>\S{1,300}\.go):(?P<line>\d{1,7})"), False),  # Go
    (re.compile(r"::(?P<name>\w+)\n\s+at (?P<path>\S{1,300}\.rs):(?P<line>\d{1,7})"), False),  # Rust backtrace
    (re.compile(r"panicked at (?:'[^\n]{0,500}', )?(?P<path>\S{1,300}\.rs):(?P<line>\d{1,7})"), False),
    (
        re.compile(
            r"#\d+ +(?:0x\w+ in )?(?:[\w:]{0,200}::)?(?P<name>\w+)[^\n]{0,300}? " + _FILE + r":(?P<line>\d{1,7})"
        ),
        False,
    ),
    (
        re.compile(r"(?P<path>(?<!\S)\S{1,300}\.rb):(?P<line>\d{1,7}):in [`'](?:[\w:]+[#.])?(?P<name>\w+)"),
        False,
    ),  # Ruby
    (
        re.compile(  # JavaScript
            r"^[ \t]*at (?:(?:async |new )?(?:[\w$.<>]{0,200}\.)?(?P<name>[\w$<>]+)(?: \[as \w+\])? \()?"
            r"(?:\w+://|[A-Z]:)?" + _FILE + r":(?P<line>\d{1,7}):\d+",
            re.M,
        ),
        False,
    ),
)
_PATH = re.compile(
    r"(?<![\w.\-/\\@\[\]+])(?P<path>[\w.\-/\\@\[\]+]{1,300}\.[A-Za-z]\w{0,9}|[\w.\-]{1,80}(?:/[\w.\-]{1,80}){1,20})"
    r"(?![\w/])(?:(?::|#L|\(|,? line )(?P<line>\d{1,7}))?"
)
MAX_PLACES = 200


@dataclass(frozen=True)
class Place:
    """A file that a task names, perhaps with a line and a function."""

    path: str
    line: int = 0
    function: str = ""
    depth: int = -1  # in a stack trace, 0 for the innermost frame


def find_places(text: str) -> list[Place]:
    """Stack frames, innermost first, then every other word that looks like a path."""
    places: dict[tuple[str, int], Place] = {}
    for pattern, innermost_last in _FRAMES:
        found = [match.groupdict("") for match in pattern.finditer(text)]
        for depth, frame in enumerate(reversed(found) if innermost_last else found):
            package = frame.get("scope", "").split(".")[:-1]
            path = "/".join([*package, frame["path"].replace("\\", "/")])
            line = int(frame["line"] or 0)
            places.setdefault((frame["path"], line), Place(path, line, frame.get("name", ""), depth))
    for match in _PATH.finditer(text):
        line = int(match["line"] or 0)
        places.setdefault((match["path"], line), Place(match["path"].replace("\\", "/").rstrip("."), line))
    return list(places.values())[:MAX_PLACES]
