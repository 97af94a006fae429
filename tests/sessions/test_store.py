import json
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from homein.sessions import store
from tools.samples import SHOP, lines_sent

DUMPED = "dumpedone1"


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


def test_a_store_of_a_newer_format_is_refused_untouched(project):
    shop = project(SHOP)
    run_sql(shop, f"CREATE TABLE future (x); PRAGMA user_version = {store.FORMAT + 1}")
    before = database_file(shop).read_bytes()
    assert "from a newer homein" in shop.error(read="README.md")
    assert "from a newer homein" in shop.error("get_trace", view="sessions")
    assert {file.name: file.read_bytes() for file in shop.settings.state_dir.iterdir()} == {"sessions.db": before}


def test_fields_that_a_later_homein_added_are_passed_over(project):
    shop = project(SHOP)
    session = shop.retrieve(read="README.md")["session_id"]
    run_sql(shop, "UPDATE sessions SET state = json_set(state, '$.mood', 1, '$.sent[0].colour', 2)")
    assert shop.retrieve(session_id=session, read="README.md")["pointers"][0]["number"] == 1


def test_a_store_of_format_1_opens_whole(project):
    """The dump is never made again: stores like it are on users' disks."""
    shop = project(SHOP)
    dump = Path(__file__).with_name("format-1.sql").read_text(encoding="utf-8")
    run_sql(shop, dump)
    root = str(shop.root)
    with closing(sqlite3.connect(database_file(shop))) as database, database:
        database.execute(
            "UPDATE sessions SET root = ?1, touched = ?2, state = json_set(state, '$.root', ?1)", (root, time.time())
        )
        stored = json.loads(database.execute("SELECT state FROM sessions").fetchone()[0])

    def holds(whole, part):
        if isinstance(part, dict):
            return all(holds(whole[name], value) for name, value in part.items())
        return len(whole) == len(part) and all(map(holds, whole, part)) if isinstance(part, list) else whole == part

    assert holds(json.loads(shop.tools.engine.session(DUMPED).to_json()), stored)
    for view in ("report", "handoff", "events", "sessions", "stats"):
        shop.trace(session_id=DUMPED, view=view)
    assert shop.trace(session_id=DUMPED, citations="[1]")["citations"][0]["status"] == "delivered"
    assert shop.retrieve(session_id=DUMPED, more=True)["matches"]
    reply = shop.retrieve(session_id=DUMPED, query="shipping_cost", read="apply_discount")
    assert (reply["round"], reply["pointers"][0]["path"]) == (3, "shop/pricing.py")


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
