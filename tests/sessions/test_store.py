import sqlite3
from contextlib import closing

import pytest

from tools.samples import SHOP, lines_sent


def database_file(served):
    return served.settings.state_dir / "sessions.db"


def run_sql(served, script):
    database_file(served).parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(database_file(served))) as database:
        database.executescript(script)


def test_a_session_goes_on_after_a_restart(project):
    shop = project(SHOP)
    first = shop.retrieve(task="apply_discount")
    shop.restart()
    second = shop.retrieve(session_id=first["session_id"], query="send_receipt", read="shop/pricing.py")
    assert (second["round"], second["budget"]["used"]) == (2, first["budget"]["used"] + shop.count(second["text"]))
    assert not set(lines_sent(first)) & set(lines_sent(second))


def test_a_session_keeps_its_counter(project):
    shop = project(SHOP, encoding="estimate")
    session = shop.retrieve(read="README.md")["session_id"]
    exact = project({}, roots=(shop.root,), home=shop.settings.home)
    assert exact.retrieve(session_id=session, read="shop/mail.py")["budget"]["counter"] == "estimate"
    assert exact.retrieve(read="shop/mail.py")["budget"]["counter"] == "cl100k_base"


def test_a_session_expires_30_days_after_its_last_call_and_is_deleted(project):
    shop = project(SHOP)
    old, recent = (shop.retrieve(read="README.md")["session_id"] for _ in range(2))
    run_sql(shop, f"UPDATE sessions SET touched = touched - 86400 * (CASE id WHEN '{old}' THEN 31 ELSE 29 END)")
    shop.restart()
    assert "unknown or has expired" in shop.error(session_id=old, read="README.md")
    shop.retrieve(session_id=recent, read="README.md")
    assert shop.tools.engine.store.events(old) == []


def test_fields_that_a_later_homein_added_are_passed_over(project):
    shop = project(SHOP)
    session = shop.retrieve(read="README.md")["session_id"]
    run_sql(shop, "UPDATE sessions SET state = json_set(state, '$.mood', 1, '$.sent[0].colour', 2)")
    assert shop.retrieve(session_id=session, read="README.md")["pointers"][0]["number"] == 1


@pytest.mark.parametrize("start", [0, 4_096], ids=["header", "tables"])
def test_a_damaged_store_is_set_aside_and_never_deleted(project, start):
    shop = project(SHOP)
    session = shop.retrieve(read="README.md")["session_id"]
    shop.restart()
    data = database_file(shop).read_bytes()
    database_file(shop).write_bytes(damaged := data[:start].ljust(len(data), b"x"))
    assert "Open a new one" in shop.error(session_id=session, read="README.md")
    assert shop.retrieve(read="README.md")["chunks"]
    assert [file.read_bytes() for file in shop.settings.state_dir.glob("sessions.damaged-*.db")] == [damaged]


def test_a_damaged_session_does_not_take_the_others_along(project):
    shop = project(SHOP)
    damaged, sound = (shop.retrieve(read="README.md")["session_id"] for _ in range(2))
    run_sql(shop, f"UPDATE sessions SET state = substr(state, 1, 50) WHERE id = '{damaged}'")
    assert "Open a new one" in shop.error(session_id=damaged, read="README.md")
    assert [row["session_id"] for row in shop.trace(view="sessions")["sessions"]] == [sound]
