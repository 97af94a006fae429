"""What the cache keeps, and how large it grows."""

import os
import random
import shutil
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

from homein.index import folders, upkeep
from homein.index.parsers import Parsers
from homein_server.cli import main
from tools.samples import SHOP, paths


def prose(seed, lines):
    dice = random.Random(seed)
    return "".join(" ".join(f"w{dice.getrandbits(10):x}" for _ in range(12)) + "\n" for _ in range(lines))


def size(served):
    return upkeep.sizes_of(served.settings.cache_dir).indexes


def records(served):
    """The file names of the stored contents."""
    with closing(sqlite3.connect(folders.format_folder(served.settings.cache_dir) / "contents.db")) as database:
        return sorted(key.split("/")[1] for (key,) in database.execute("SELECT key FROM records"))


def has_index(served):
    return folders.folder_of(served.settings.cache_dir, served.root).exists()


@pytest.fixture
def parsed(monkeypatch):
    """The paths that were parsed."""
    seen, parse = [], Parsers.parse
    monkeypatch.setattr(Parsers, "parse", lambda self, files: seen.extend(f[0] for f in files) or parse(self, files))
    return seen


@pytest.mark.parametrize("arguments", [{"task": "checkout"}, {"read": "server.log:1-2"}], ids=["indexed", "read"])
def test_a_growing_log_is_stored_once(project, arguments):
    shop = project(SHOP | {"server.log": prose(0, 100)})
    shop.commit()
    shop.retrieve(task="checkout")
    for lines in range(101, 107):
        shop.write("server.log", prose(0, lines))
        shop.retrieve(**arguments)
    assert records(shop).count("server.log") == 1


def test_an_edit_keeps_the_record_that_a_twin_file_shares(project):
    served = project({"a/same.py": "x = 1\n", "b/same.py": "x = 1\n"})
    served.retrieve(task="x")
    served.write("a/same.py", "x = 2\n")
    served.retrieve(task="x")
    assert records(served) == ["same.py", "same.py"]


def test_a_switch_back_to_a_branch_parses_nothing(project, parsed):
    shop = project(SHOP)
    shop.commit()
    shop.retrieve(task="checkout")
    shop.git("switch", "--create", "other")
    shop.write("shop/mail.py", "def walrus():\n    pass\n")
    shop.commit()
    shop.retrieve(task="walrus")
    parsed.clear()
    for branch, name in [("main", "send_receipt"), ("other", "walrus")] * 2:
        shop.git("switch", branch)
        shop.restart()
        assert paths(shop.retrieve(task=name))[0] == "shop/mail.py"
    assert parsed == []


def test_old_branches_give_way_to_the_limit_and_the_file_shrinks(project):
    served = project({"a.py": "def walrus():\n    pass\n"}, cache_size=1)
    for version in range(10):
        served.write("notes.txt", prose(version, 3_000))
        served.commit()
        assert paths(served.retrieve(task="walrus")) == ["a.py"]
        assert size(served) <= 1_000_000
    assert 1 < records(served).count("notes.txt") < 10


def test_over_the_limit_closed_roots_go_and_open_ones_stay(project):
    closed = project({"closed.txt": prose(1, 9_000)}, cache_size=1)
    held, last = (project({f"{at}.txt": prose(at, 9_000)}, home=closed.settings.home, cache_size=1) for at in (2, 3))
    closed.tools.engine.build_index()
    closed.restart()
    held.tools.engine.build_index()
    last.tools.engine.build_index()
    assert list(map(has_index, (closed, held, last))) == [False, True, True]
    assert records(last) == ["2.txt", "3.txt"]


def test_roots_that_are_gone_or_long_unused_go_with_their_records(project):
    kept = project({"kept.py": "x = 1\n", "shared.py": "y = 1\n"})
    gone, unused = (project({f"{at}.py": "x = 1\n", "shared.py": "y = 1\n"}, home=kept.settings.home) for at in "ab")
    for served in (kept, gone, unused):
        served.retrieve(task="x")
        served.restart()
    shutil.rmtree(gone.root)
    os.utime(folders.folder_of(kept.settings.cache_dir, unused.root) / "root", (0, 0))
    (old_format := kept.settings.cache_dir / "index-0").mkdir()
    kept.retrieve(task="x")
    assert list(map(has_index, (kept, gone, unused))) == [True, False, False]
    assert records(kept) == ["kept.py", "shared.py"]
    assert not old_format.exists()


def test_clearing_the_cache_leaves_sessions_downloads_and_a_running_server(project):
    shop = project(SHOP)
    session = shop.retrieve(task="checkout")["session_id"]
    (model := shop.settings.cache_dir / "models/weights").parent.mkdir()
    model.write_text("weights")
    result = CliRunner().invoke(main, ["cache", "clear", "--home", str(shop.settings.home)], catch_exceptions=False)
    assert (result.exit_code, size(shop), model.exists()) == (0, 0, True)
    assert "Freed 0." in result.output
    shop.write("new.py", "def walrus():\n    pass\n")
    reply = shop.retrieve(session_id=session, query="walrus")
    assert (reply["round"], "new.py" in paths(reply), "new.py" in records(shop)) == (2, True, True)
