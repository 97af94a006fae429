"""Computes every signal of every task once, through the product's ranker, and keeps them for fitting."""

import pickle
import random
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.prepare import by_tree, in_parallel, snapshot_of
from benchmarks.tasks import Task
from homein.index.snapshot import Snapshot
from homein.ranking.model import shipped_model
from homein.ranking.ranker import Scope, rank
from homein.ranking.signals.chunks import chunk_signals
from homein.ranking.signals.evidence import Evidence
from homein.ranking.task.parsing import read_task
from homein.ranking.task.query import Floats


@dataclass(frozen=True)
class Example:
    """One task's signals."""

    task: Task
    traits: Floats
    paths: list[str]
    signals: Floats
    chunks: list[tuple[Floats, Floats]]  # for each gold file: its chunks' signals, and their share of the gold spans


def misplaced(tasks: list[Task]) -> list[Task]:
    """Each task put to the tree of a task from another project, where it has no answer."""
    chance = random.Random(0)
    homes = {repo: [task for task in tasks if task.repo == repo] for repo in sorted({task.repo for task in tasks})}
    moved = []
    for task in tasks if len(homes) > 1 else ():
        host = chance.choice(homes[chance.choice([repo for repo in homes if repo != task.repo])])
        moved.append(
            replace(
                host,
                set=task.set,
                id=f"{task.id}:misplaced",
                query=task.query,
                files=(),
                secondary=(),
                spans=(),
                meant_for=task.repo,
            )
        )
    return moved


def load_examples(work: Path, tasks: list[Task], *, fresh: bool) -> list[Example]:
    cache = work / "signals.pickle"
    if not fresh and cache.exists():
        examples: list[Example] = pickle.loads(cache.read_bytes())
        if {example.task for example in examples} == set(tasks):
            return examples
    examples = in_parallel("signals", partial(_examples, work), by_tree(tasks))
    cache.write_bytes(pickle.dumps(examples))
    return examples


def _examples(work: Path, tasks: list[Task]) -> list[Example]:
    with snapshot_of(work, tasks[0]) as snapshot:
        return [_example(task, snapshot) for task in tasks]


def _example(task: Task, snapshot: Snapshot) -> Example:
    ranking = rank(read_task(task.query), snapshot, shipped_model(), Scope())
    gold = [task.inside(path) for path in task.files]
    evidence = Evidence(ranking.shortlist, dict.fromkeys([*gold, *list(ranking.probability)[:8]]))
    chunks = []
    signals = chunk_signals(evidence) if task.spans and evidence.paths else None
    for path in gold:
        if signals is not None and path in evidence.index:
            own = evidence.matches.chunks_of(evidence.index[path])
            rows = evidence.matches.rows[own]
            target = np.zeros(len(rows))
            for _, start, end in (span for span in task.spans if task.inside(span[0]) == path):
                touched = (rows[:, 0] <= end) & (rows[:, 1] >= start)
                target += touched / max(touched.sum(), 1) / len(task.spans)
            if target.any():
                chunks.append((signals[own].astype(np.float32), target))
    return Example(task, ranking.traits, ranking.evidence.paths, ranking.signals.astype(np.float32), chunks)
