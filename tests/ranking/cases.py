"""Tasks with a known answer, on the small projects in projects/. A project is one TOML file:

    history = [["A commit message", "a file that it changed", "another"]]    # oldest first; optional

    [cases.some-name]
    task = "where is the fine capped"
    file = "billing/fines.py"             # must come first
    rivals = ["billing/ledger.py"]        # plausible and wrong; its lead over each is recorded in margins.json
    code = "def cap_at_price"             # optional: text that stands once in the file. Its chunk must come first there
    code_rivals = ["def fine_for"]        # likewise

    [files]
    "billing/fines.py" = '''...'''

After adding a case or refitting the weights, run `python tests/ranking/margins.py`.
"""

import os
import subprocess
import tomllib
from collections import Counter
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from homein import Engine, Settings
from ranking.odds import Ranker

PROJECTS = {
    file.stem: tomllib.loads(file.read_text(encoding="utf-8"))
    for file in sorted(Path(__file__).with_name("projects").glob("*.toml"))
}


@dataclass(frozen=True)
class Case:
    """A choice between files, or between the chunks of one. `table` names the weights that make it."""

    name: str
    table: str
    project: str
    task: str
    path: str
    answer: str
    rivals: list[str]


def _cases():
    for project, content in PROJECTS.items():
        for name, case in content["cases"].items():
            about = (project, case["task"].strip(), case["file"])
            yield Case(f"{project}/{name}", "file", *about, case["file"], case["rivals"])
            if "code" in case:
                yield Case(f"{project}/{name}/code", "chunk", *about, case["code"], case["code_rivals"])


CASES = list(_cases())


@dataclass(frozen=True)
class Outcome:
    """The right answer's leads, in log-odds."""

    over_runner_up: float
    over_rivals: dict[str, float]


def outcome_of(case, ranker, model):
    if case.table == "file":
        scores = ranker.files(case.task, model)
        keys = {path: path for path in (case.answer, *case.rivals)}
        assert keys.keys() <= scores.keys(), f"{case.name}: no candidates: {keys.keys() - scores.keys()}"
    else:
        scores = ranker.chunks(case.task, model, case.path)
        keys = {text: _chunk_with(text, case, scores) for text in (case.answer, *case.rivals)}
    right = scores.pop(keys[case.answer])
    return Outcome(right - max(scores.values()), {rival: right - scores[keys[rival]] for rival in case.rivals})


def _chunk_with(text, case, chunks):
    source = PROJECTS[case.project]["files"][case.path]
    assert source.count(text) == 1, f"{case.name}: {text!r} must stand once in {case.path}"
    line = source.partition(text)[0].count("\n") + 1
    return next(lines for lines in chunks if line in lines)


@contextmanager
def served(folder):
    """Writes the projects into a folder. Yields an engine and a ranker for each, by its name."""
    with ExitStack() as stack:
        engines = {}
        for name, content in PROJECTS.items():
            _write(folder / name, content["files"], content.get("history", []))
            settings = Settings(roots=(folder / name,), home=folder / "home", encoding="estimate")
            engines[name] = stack.enter_context(Engine(settings))
        yield engines, {name: Ranker(engine) for name, engine in engines.items()}


def _write(root, files, history):
    """A file starts with a spare last line for each commit that changes it, and each takes one away."""
    spare = Counter(path for _, *paths in history for path in paths)
    for message, *paths in [["Start", *files], *history]:
        for path in paths:
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes((files[path] + "\n" * spare[path]).encode())
            spare[path] -= 1
        if history:
            _commit(root, message)


def _commit(root, message):
    variables = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    variables |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    git = ["git", "-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "maintenance.auto=false"]
    start = [] if (root / ".git").exists() else [["init", "--template="]]
    for words in [*start, ["add", "--all"], ["commit", "--message", message]]:
        subprocess.run([*git, *words], cwd=root, env=variables, check=True, capture_output=True)
