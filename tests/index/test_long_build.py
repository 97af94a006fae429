"""Calls that arrive while only a part of the index is built."""

import pytest

from homein.index import project as indexing
from homein.index import triage
from homein.index.backlog import Backlog
from tools.samples import code, paths

FILES = {
    "shop/__init__.py": "",
    "shop/pay.py": "from .ledger import post_entry\n\n\ndef pay_supplier(amount):\n    post_entry(amount)\n",
    "shop/ledger.py": "def post_entry(value):\n    return value\n",
    "shop/mail.py": "def send_receipt(address):\n    return address\n",
    "shop/stock.py": "def count_items():\n    return 0\n",
}
BUILT = ("shop/__init__.py", "shop/pay.py")


@pytest.fixture
def building(project, monkeypatch):
    """A build that gets no further than BUILT, but for the files that a call waits for."""

    def stage(self, stale, _total, _seconds):
        return (path for path in stale if path in BUILT or path in self.urgent)

    monkeypatch.setattr(Backlog, "stage", stage)
    monkeypatch.setattr(indexing, "PATIENCE_SECONDS", 60)
    return project(FILES)


def test_a_search_says_that_it_is_partial_and_calls_nothing_absent(building, monkeypatch):
    monkeypatch.setattr(indexing, "pick", lambda *_: triage.Picks())  # as when its time runs out
    reply = building.retrieve(task="pay_supplier in shop/mail.py sends no receipt", keywords="count_items")
    assert paths(reply)[0] == "shop/pay.py"
    assert ([gap for gap in reply["gaps"] if gap["kind"] == "broken_link"], reply["terms"]) == ([], [])
    assert reply["notes"] == [
        "no exact match for the keyword count_items among the files indexed so far",
        "still indexing: 2 of 5 files searched, those with the task's words first",
    ]


def test_the_files_that_a_task_or_a_keyword_needs_are_indexed_out_of_turn(building):
    first = building.retrieve(task="send_receipt")
    assert "def send_receipt" in code(first)
    assert "def count_items" in code(
        building.retrieve(session_id=first["session_id"], query="pay_supplier", keywords="count_items")
    )


def test_a_short_look_starts_at_the_path_that_has_parts_of_the_tasks_name(building, monkeypatch):
    monkeypatch.setattr(triage, "SECONDS", -1)  # time for one batch
    monkeypatch.setattr(triage, "FILES_A_BATCH", 1)
    (building.root / "shop/tally.py").write_text("def checkTallyMarks():\n    return 0\n")
    assert "def checkTallyMarks" in code(building.retrieve(task="checkTallyMarks fails in the shop"))


def test_a_part_never_reports_that_nothing_was_found(building):
    reply = building.retrieve(task="walrus migration")
    assert (reply["status"], reply["round"], reply["budget"]["used"]) == ("indexing", 0, 0)


def test_the_files_to_score_are_indexed_out_of_turn(building):
    reply = building.score(task="pay_supplier", paths=["shop/pay.py", "shop/st*.py"])
    assert paths(reply) == ["shop/pay.py", "shop/stock.py"]
    assert reply["notes"] == ["still indexing: 2 files cannot be scored yet"]


@pytest.mark.parametrize("show", ["places", "code"])
def test_a_partial_answer_says_so_costs_no_round_and_can_be_read_from(building, show):
    session = None
    for _ in range(4):
        reply = building.retrieve(task="pay_supplier", session_id=session, show=show)
        session = reply["session_id"]
        assert (reply["round"], reply["status"], reply["ranking"][0]) == (0, "refine", "shop/pay.py")
        assert "still indexing" in reply["text"]
    assert "partial, and cost no round" in building.retrieve(task="pay a supplier", show=show)["text"]
    reply = building.retrieve(session_id=session, read="post_entry")
    assert ("def post_entry" in code(reply), reply["status"]) == (True, "refine")


def test_the_whole_index_answers_the_same_search_in_round_one(building, monkeypatch):
    first = building.retrieve(task="pay_supplier")
    monkeypatch.setattr(Backlog, "stage", lambda self, stale, _total, _seconds: iter(stale))
    building.tools.engine.build_index()
    reply = building.retrieve(**first["next"])
    assert (reply["round"], reply["ranking"][0], reply["notes"]) == (1, "shop/pay.py", [])


@pytest.mark.parametrize("is_built", [True, False], ids=["whole index", "during a build"])
def test_after_a_large_checkout_no_file_is_ranked_by_its_old_text(project, monkeypatch, is_built):
    monkeypatch.setattr(indexing, "PATIENCE_SECONDS", 60)
    served = project(FILES | {"shop/old.py": "def send_receipt_by_post(address):\n    return address\n"})
    held_back = set() if is_built else {"shop/stock.py"}

    def stage(self, stale, _total, _seconds):
        return (path for path in stale if path not in held_back or path in self.urgent)

    monkeypatch.setattr(Backlog, "stage", stage)
    served.retrieve(task="send_receipt")
    held_back |= {"shop/mail.py", "shop/ledger.py", "shop/stock.py"}
    served.write("shop/mail.py", "def walrus():\n    pass\n")
    served.write("shop/ledger.py", FILES["shop/mail.py"])
    (served.root / "shop/old.py").unlink()
    reply = served.retrieve(task="send_receipt")
    assert (reply["ranking"], reply["round"]) == (["shop/ledger.py"], 0)
    assert "def send_receipt" in code(reply)


def test_a_best_file_that_changes_during_the_call_is_named_and_once_costs_no_round(project, monkeypatch):
    served, snapshot = project(FILES), indexing.Project.snapshot

    def overtaken(*arguments):
        taken = snapshot(*arguments)
        served.write("shop/mail.py", "\n" + (served.root / "shop/mail.py").read_text())
        return taken

    with monkeypatch.context() as patch:
        patch.setattr(indexing.Project, "snapshot", overtaken)
        first = served.retrieve(task="send_receipt")
        second = served.retrieve(**first["next"])
    assert (first["round"], second["round"]) == (0, 1)
    assert all("as they changed during this call: shop/mail.py" in reply["text"] for reply in (first, second))
    assert (first["chunks"], second["chunks"][0]["start_line"]) == ([], 3)
