"""Measures what each group of signals adds: `python -m benchmarks.ablation TASK_FILE... --clones DIR`.

The rankers are fitted on some of the signals and scored on repositories that they did not see. It works on the
signals that the last fit kept, so the rules outside the fit and the filling of a reply play no part.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from pathlib import Path

import click
import numpy as np

from benchmarks import measures
from benchmarks.fit import RANKERS, Ranker, importances
from benchmarks.options import task_options
from benchmarks.prepare import grouped, prepare
from benchmarks.regression import fit_softmax
from benchmarks.report import percent, table
from benchmarks.signals import Example, load_examples
from benchmarks.tasks import load_tasks
from homein.ranking.task.query import Floats

FOLDS = 5
BEST_CHUNKS = 3
# A signal belongs to the first group that has a pattern for it.
FILE_GROUPS = {
    "Words in the file's text": "body:* frequent:* dense:* opening:* likelihood:* key_words:* leads_in:body:*",
    "Kind, language, size and depth": "kind:* main_language size package_file depth markup",
    "Words in its best definition": "best_chunk:* *best_definition:* *best_function matches_in_*",
    "Words in its defined names": "names:* best_name:*",
    "Words in its path": "stem* folder:* path:*",
    "Word pairs and quoted messages": "pairs:* phrase:* shows_words",
    "Names that the task gives": "define* match_i* uses:*",
    "Paths and stack frames that it gives": "in_trace:* path_named module_named",
    "Imports, calls and namesakes": "*imported* namesake:* beside_best_tests called_by_best same_folder",
    "Docs and tests as bridges": "*_lead_to:*",
    "Git history": "*changed* *commit*",
}
CHUNK_GROUPS = {
    "Words in the chunk": "text:* code_only:*",
    "Kind, size and share of comments": "kind:* size code_lines comment_share",
    "Words that are rare in its file": "distinctive:*",
    "Words in its name and class": "name:* scope:*",
    "Word pairs and quoted messages": "pairs:* phrase shows_words",
    "Names, lines and frames that the task gives": "named:* in_named_class:* at_line in_frame",
    "Neighbours, calls and likeness": "neighbours called resembles_best",
}
Scorer = Callable[[Example, Floats], list[float]]


@dataclass(frozen=True)
class Stage:
    """One of the two rankers, and the columns in which it is scored."""

    groups: Mapping[str, str]
    ranker: Ranker
    scorers: Mapping[str, Scorer]

    def group_of(self, name: str) -> str:
        for group, patterns in self.groups.items():
            if any(fnmatch(name, pattern) for pattern in patterns.split()):
                return group
        raise click.ClickException(f"Add the signal {name} to a group in benchmarks/ablation.py.")


def _ranked(example: Example, weights: Floats) -> list[str]:
    return [example.paths[at] for at in np.argsort(-(example.signals @ weights), kind="stable").tolist()]


def _first(example: Example, weights: Floats) -> list[float]:
    return [measures.accuracy(example.task, _ranked(example, weights), 1)] if example.task.spans else []


def _first_five(example: Example, weights: Floats) -> list[float]:
    return [measures.accuracy(example.task, _ranked(example, weights), 5)] if example.task.spans else []


def _answered(example: Example, weights: Floats) -> list[float]:
    return [] if example.task.spans else [measures.ndcg(example.task, _ranked(example, weights))]


def _among_best_chunks(example: Example, weights: Floats) -> list[float]:
    """For each gold file, the share of its gold that lies in its best chunks."""
    return [
        float(target[np.argsort(-(signals @ weights), kind="stable")[:BEST_CHUNKS]].sum() / target.sum())
        for signals, target in example.chunks
    ]


FILES = Stage(
    FILE_GROUPS,
    RANKERS["file"],
    {"Changes, Acc@1": _first, "Changes, Acc@5": _first_five, "Questions, NDCG@10": _answered},
)
CHUNKS = Stage(
    CHUNK_GROUPS,
    RANKERS["chunk"],
    {f"Gold in a gold file's best {BEST_CHUNKS} chunks": _among_best_chunks},
)


def folds_of(examples: Sequence[Example]) -> dict[str, int]:
    """Deals the repositories out, those with the most tasks first."""
    repositories = sorted(grouped((example.task for example in examples), lambda task: task.repo), key=len)
    return {tasks[0].repo: at % FOLDS for at, tasks in enumerate(reversed(repositories))}


def held_out_scores(stage: Stage, examples: Sequence[Example], groups: Collection[str]) -> list[str]:
    kept = [at for at, name in enumerate(stage.ranker.names) if stage.group_of(name) in groups]
    bounds, folds = stage.ranker.bounds([stage.ranker.names[at] for at in kept]), folds_of(examples)
    choices = [
        (folds[example.task.repo], replace(choice, signals=choice.signals[:, kept]))
        for example, importance in zip(examples, importances(examples), strict=True)
        for choice in stage.ranker.choices(example, importance)
    ]
    weights = np.zeros((FOLDS, len(stage.ranker.names), len(stage.ranker.penalty)))
    for fold in range(FOLDS):
        weights[fold, kept] = fit_softmax(
            [choice for own, choice in choices if own != fold], stage.ranker.penalty, bounds
        )
    scored = [(item, weights[folds[item.task.repo]] @ item.style) for item in examples if not item.task.is_mined]
    return [percent(value for item in scored for value in scorer(*item)) for scorer in stage.scorers.values()]


def rows(stage: Stage, examples: Sequence[Example]) -> Iterator[Sequence[object]]:
    """Each cell: with this group and those above it, then in brackets with every group but this one."""
    yield "Signals", *stage.scorers
    groups = list(stage.groups)
    for at, group in enumerate(groups, 1):
        added, without = (held_out_scores(stage, examples, kept) for kept in (groups[:at], set(groups) - {group}))
        yield group, *(f"{first} ({second})" for first, second in zip(added, without, strict=True))


@click.command(help=__doc__)
@task_options
def main(task_files: list[Path], clones: Path, work: Path) -> None:
    tasks = load_tasks(task_files)
    prepare(clones, work, tasks)
    examples = load_examples(work, tasks, fresh=False)
    for stage in (FILES, CHUNKS):
        table(rows(stage, examples))


if __name__ == "__main__":
    main()
