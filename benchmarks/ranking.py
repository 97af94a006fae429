"""Measures ranking and the loop: `python -m benchmarks.ranking TASK_FILE... --clones DIR`.

Every task goes through the real tools, with weights that were fitted without its repository.
"""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean

import click

from benchmarks import measures
from benchmarks.find_check import compare_find
from benchmarks.fit import held_out_models
from benchmarks.options import task_options
from benchmarks.peers import PEERS, Answer, answers_of
from benchmarks.play import ENCODING, Played, play
from benchmarks.plot import calibration_svg
from benchmarks.prepare import by_tree, grouped, in_parallel, prepare
from benchmarks.signals import misplaced
from benchmarks.tasks import Task, load_tasks

FIND_PROJECTS, FIND_NAMES = 10, 20


def table(rows: Iterable[Sequence[object]]) -> None:
    heading, *body = rows
    for row in (heading, ["---"] * len(heading), *body):
        click.echo("| " + " | ".join(map(str, row)) + " |")
    click.echo()


def percent(values: Iterable[float]) -> str:
    values = list(values)
    return f"{100 * fmean(values):.1f}" if values else ""


def scores(tasks: Sequence[Task], answers: Mapping[str, Answer]) -> list[object]:
    pairs = [(task, answers[task.id]) for task in tasks]
    return [
        len(tasks),
        *(percent(measures.accuracy(task, answer.ranking, k) for task, answer in pairs) for k in (1, 5, 10)),
        percent(measures.ndcg(task, answer.ranking) for task, answer in pairs),
        percent(
            measures.spans_covered(task, answer.sent)
            for task, answer in pairs
            if task.is_issue and answer.sent is not None
        ),
    ]


def first_answers(played: Sequence[Played]) -> dict[str, Answer]:
    return {item.task.id: Answer(item.steps[0].ranking, item.steps[0].sent) for item in played}


_MEASURES = ("Tasks", "Acc@1", "Acc@5", "Acc@10", "NDCG@10", "Spans@4k")


def first_round(played: Sequence[Played]) -> Iterator[Sequence[object]]:
    yield "Set", *_MEASURES, "Mean tokens"
    tokens = {item.task.id: item.steps[0].used for item in played}
    for tasks in grouped((item.task for item in played), lambda task: task.set):
        yield tasks[0].set, *scores(tasks, first_answers(played)), f"{fmean(tokens[task.id] for task in tasks):,.0f}"


def beside_peers(played: Sequence[Played], work: Path, trees: int) -> Iterator[Sequence[object]]:
    yield "Set", "Tool", *_MEASURES
    for tasks in grouped((item.task for item in played), lambda task: task.set):
        groups = sorted(by_tree(tasks), key=lambda group: group[0].id)
        sample = [task for group in random.Random(0).sample(groups, min(trees, len(groups))) for task in group]
        yield tasks[0].set, "homein", *scores(sample, first_answers(played))
        for peer in PEERS:
            yield "", peer, *scores(sample, answers_of(peer, work, ENCODING, sample))


def confidences(issues: Sequence[Played]) -> list[tuple[float, bool]]:
    return [(step.confidence, measures.gold_files(item.task) <= step.files) for item in issues for step in item.steps]


def loop(issues: Sequence[Played], elsewhere: Sequence[Played]) -> Iterator[Sequence[object]]:
    stopped = [item for item in issues if item.steps[0].status == "sufficient"]
    yield "Measure", "Result"
    yield (
        "Gold spans after following `next`, %",
        percent(measures.spans_covered(item.task, item.steps[-1].sent) for item in issues),
    )
    yield "  mean tokens", f"{fmean(item.steps[-1].used for item in issues):,.0f}"
    yield (
        "Gold spans from one search paged as far, %",
        percent(measures.spans_covered(item.task, item.paged) for item in issues),
    )
    yield "  mean tokens", f"{fmean(item.paged_tokens for item in issues):,.0f}"
    yield "Round 1 says `sufficient`, %", percent(item in stopped for item in issues)
    yield (
        "  and code from every gold file was sent, %",
        percent(measures.gold_files(item.task) <= item.steps[0].files for item in stopped),
    )
    yield (
        "Expected calibration error, round 1",
        f"{measures.calibration_error([confidences([item])[0] for item in issues]):.3f}",
    )
    yield "Expected calibration error, every round", f"{measures.calibration_error(confidences(issues)):.3f}"
    yield (
        "An issue put to its own project is `not_found`, %",
        percent(item.steps[0].status == "not_found" for item in issues),
    )
    for status in ("sufficient", "not_found"):
        yield (
            f"An issue put to another project is `{status}`, %",
            percent(item.steps[0].status == status for item in elsewhere),
        )


def find_beside_ripgrep(work: Path, tasks: list[Task]) -> str:
    projects = [group[:1] for group in grouped(tasks, lambda task: task.repo)]
    projects = random.Random(0).sample(projects, min(FIND_PROJECTS, len(projects)))
    results = in_parallel("find", partial(compare_find, work, FIND_NAMES), projects)
    differing = [f"{name} ({count})" for name, _, count in results if count]
    hits = sum(count for _, count, _ in results)
    return f"find and ripgrep, {len(results)} identifiers, {hits:,} hits. Differences: {', '.join(differing) or 'none'}"


@click.command(help=__doc__)
@task_options
@click.option(
    "--peer-trees", default=40, help="Work trees of each set on which the peers run too. They index each anew."
)
@click.option("--plot", type=click.Path(dir_okay=False, path_type=Path), help="Write the calibration plot here.")
def main(task_files: list[Path], clones: Path, work: Path, peer_trees: int, plot: Path | None) -> None:
    tasks = load_tasks(task_files)
    prepare(clones, work, tasks)
    elsewhere = misplaced([task for task in tasks if task.is_issue])
    everything = play(work, held_out_models(work, tasks), tasks + elsewhere, follow=True, page=True)
    played = [item for item in everything if item.task.files]
    table(first_round(played))
    if issues := [item for item in played if item.task.is_issue]:
        table(loop(issues, [item for item in everything if not item.task.files]))
        if plot:
            plot.write_text(calibration_svg(measures.calibration(confidences(issues))))
    if peer_trees:
        table(beside_peers(played, work, peer_trees))
        click.echo(find_beside_ripgrep(work, tasks))


if __name__ == "__main__":
    main()
