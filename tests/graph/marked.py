"""Small projects in projects/*.toml, whose lines say what they use.

`[targets]` gives each label its target. A line of `[files]` may end in `<- label ?other`: it surely uses the first,
and possibly the second. Any line without a label must not be listed for it. The marks are not written to disk.
"""

import tomllib
from pathlib import Path
from typing import NamedTuple


class Marked(NamedTuple):
    name: str
    files: dict[str, str]
    uses: dict[str, dict[str, str]]  # by target: the certainty of each path:line


def load(file):
    data = tomllib.loads(file.read_text(encoding="utf-8"))
    files, uses = {}, {target: {} for target in data["targets"].values()}
    for path, text in data["files"].items():
        lines = []
        for number, line in enumerate(text.split("\n"), 1):
            code, _, marks = line.partition("  <- ")
            lines.append(code.rstrip())
            for mark in marks.split():
                certainty = "possible" if mark.startswith("?") else "sure"
                uses[data["targets"][mark.lstrip("?")]][f"{path}:{number}"] = certainty
        files[path] = "\n".join(lines)
    return Marked(file.stem, files, uses)


PROJECTS = [load(file) for file in sorted(Path(__file__).with_name("projects").glob("*.toml"))]
