"""Compares `find` with ripgrep on identifiers sampled from the projects, over the same files."""

import random
import re
import subprocess
from dataclasses import replace
from pathlib import Path

from benchmarks.prepare import root_of, settings_of
from benchmarks.tasks import Task
from homein.workspace import Unreadable, read_source
from homein_tools.toolbox import Toolbox

FILES_A_COMMAND = 1_000
ALL_TOKENS = 10**8


def compare_find(work: Path, count: int, tasks: list[Task]) -> list[tuple[str, int, int]]:
    """For each identifier: its name, ripgrep's hits, and how many hits only one of the two has."""
    root, chance = root_of(work, tasks[0]), random.Random(0)
    toolbox = Toolbox(replace(settings_of(work, tasks[0]), budget_tokens=ALL_TOKENS, context_window=4 * ALL_TOKENS))
    texts = {}
    for path in sorted(toolbox.engine.projects.served()[0].workspace.scan().files):
        try:
            source = read_source(root, path)
        except Unreadable:
            continue
        if source.regions is None:  # ripgrep would also see a notebook's outputs
            texts[path] = source.text
    files, results = list(texts), []
    while len(results) < count:
        if names := re.findall(r"\b(?:[A-Za-z]+_\w+|[A-Za-z]*[a-z][A-Z]\w+)", texts[chance.choice(files)], re.A):
            name = chance.choice(names)
            ours, theirs = {hit for hit in all_hits(toolbox, name) if hit[0] in texts}, _ripgrep(root, name, files)
            results.append((name, len(theirs), len(ours ^ theirs)))
    toolbox.close()
    return results


def all_hits(toolbox: Toolbox, name: str) -> set[tuple[str, int]]:
    hits: set[tuple[str, int]] = set()
    arguments = {"find": [name]}
    while arguments:
        fields = toolbox.call("iterative_retrieve", {**arguments, "max_tokens": 9_000}).structured
        hits |= {(match["path"], match["line"]) for match in fields["matches"]}
        arguments = fields["next"] if fields["has_more"] else {}
    assert len(hits) == fields["total_matches"], name
    return hits


def _ripgrep(root: Path, name: str, files: list[str]) -> set[tuple[str, int]]:
    hits = set()
    for at in range(0, len(files), FILES_A_COMMAND):
        options = [
            "--no-config",
            "--text",
            "--null",
            "--with-filename",
            "--line-number",
            "--only-matching",
            "--fixed-strings",
        ]
        done = subprocess.run(
            ["rg", *options, "--", name, *files[at : at + FILES_A_COMMAND]], cwd=root, capture_output=True
        )
        hits |= {(path.decode(), int(line)) for path, line in re.findall(rb"([^\n\0]+)\0(\d+):", done.stdout)}
    return hits
