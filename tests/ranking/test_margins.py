"""Fails when ranking gets worse. cases.py says how to add a case, and margins.py how to record the margins."""

from dataclasses import replace

import pytest

from homein import Request
from ranking.cases import CASES, outcome_of, served
from ranking.margins import SLACK, recorded
from ranking.odds import shipped_model

MARGINS = recorded()
SIGNALS = [(table, signal) for table in ("file", "chunk") for signal in getattr(shipped_model(), table)]


@pytest.fixture(scope="module")
def projects(tmp_path_factory):
    with served(tmp_path_factory.mktemp("ranking").resolve()) as engines_and_rankers:
        yield engines_and_rankers


def faults(case, ranker, model):
    outcome = outcome_of(case, ranker, model)
    found = [
        f"leads {rival} by {lead:.2f}, and did by {MARGINS[case.name][rival]:.2f}"
        for rival, lead in outcome.over_rivals.items()
        if lead < MARGINS[case.name][rival] - SLACK
    ]
    return found if outcome.over_runner_up > 0 else ["does not come first", *found]


def test_the_margins_are_those_of_the_cases():
    assert {name: list(leads) for name, leads in MARGINS.items()} == {case.name: case.rivals for case in CASES}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_the_right_answer_comes_first_by_its_margins(projects, case):
    _, rankers = projects
    assert faults(case, rankers[case.project], shipped_model()) == []


@pytest.mark.parametrize("case", [case for case in CASES if case.table == "file"], ids=lambda case: case.name)
def test_a_search_ranks_the_right_file_first(projects, case):
    engines, _ = projects
    assert engines[case.project].retrieve(Request(task=case.task)).ranking[0] == case.path


@pytest.fixture(scope="module")
def passing(projects):
    """A case that fails anyway says nothing about a signal."""
    _, rankers = projects
    return [case for case in CASES if not faults(case, rankers[case.project], shipped_model())]


@pytest.mark.parametrize(("table", "signal"), SIGNALS)
def test_a_case_fails_without_any_one_signal(projects, passing, table, signal):
    _, rankers = projects
    weights = getattr(shipped_model(), table)
    model = replace(shipped_model(), **{table: {**weights, signal: [0.0] * len(weights[signal])}})
    noticed = any(faults(case, rankers[case.project], model) for case in passing if case.table == table)
    assert noticed, f"No case needs the {table} signal {signal}. Add one that it decides, or delete the signal."
