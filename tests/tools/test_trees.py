"""Which tree is served, and what a reply says of that."""

import shutil
from contextlib import closing
from dataclasses import replace

import pytest

from homein import Engine, Request
from homein_tools.toolbox import Toolbox

FILES = {"api/rates.py": "def parcel_rate():\n    return 'first'\n", "web/cart.py": "def cart_total():\n    pass\n"}


@pytest.fixture
def shop(project):
    shop = project(FILES)
    shop.commit()
    return shop


def add_tree(shop, where):
    tree = (shop.root / where).resolve()
    shop.git("worktree", "add", "--detach", str(tree))
    (tree / "api/rates.py").write_text("def parcel_rate():\n    return 'second'\n")
    return tree


def ask(shop, root, arguments, **settings):
    """A reply of a server that was started in another folder."""
    with closing(Toolbox(replace(shop.settings, roots=(root,), **settings))) as tools:
        return tools.call("iterative_retrieve", arguments).text


@pytest.mark.parametrize("where", ["../tree", ".claude/worktrees/fix", ".git/trees/fix"])
def test_the_root_that_a_reply_names_gives_the_other_trees_code(where, shop):
    assert shop.retrieve(task="parcel_rate")["tree"] == ""
    tree = add_tree(shop, where)
    first = shop.retrieve(task="parcel_rate")
    said = first["text"].splitlines()[1]
    assert said.startswith(f"from {shop.root};")
    assert ("'first'" in first["text"], "'second'" in first["text"]) == (True, False)
    root = said.rpartition("`root`: ")[2]
    second = shop.retrieve(task="parcel_rate", root=root)
    assert (root, second["tree"], "'second'" in second["text"]) == (str(tree), "", True)
    assert shop.score(task="parcel_rate", paths="api", root=root)["tree"] == ""
    shop.restart()
    later = shop.retrieve(session_id=second["session_id"], find="second")
    assert (later["tree"], later["total_matches"]) == ("", 1)


def test_every_reply_from_the_first_tree_names_it_while_another_exists(shop):
    session = shop.retrieve(task="cart_total")["session_id"]
    tree = add_tree(shop, "../tree")
    crowded = [f"missing_{n}.py" for n in range(40)]
    for arguments in (
        {"session_id": session, "read": ["parcel_rate", *crowded], "max_tokens": 300},
        {"session_id": session, "find": "return", "root": str(tree)},
        {"find": "return", "root": "api"},
    ):
        assert f"\nfrom {shop.root}" in shop.retrieve(**arguments)["text"]
    assert shop.retrieve(find="return", root=str(shop.root))["tree"] == ""
    with Engine(shop.settings) as engine:
        assert engine.retrieve(Request(find=["return"])).tree == ""
    shutil.rmtree(tree)
    assert shop.retrieve(session_id=session, find="return")["tree"] == ""


def test_a_long_list_of_trees_says_that_it_is_cut(shop):
    for number in range(4):
        add_tree(shop, f"../tree{number}")
    *named, last = shop.retrieve(find="return")["tree"].rpartition(": ")[2].split(", ")
    assert (len(named), last) == (3, "…")


def test_a_served_subfolder_of_a_worktree_names_the_same_folder_of_the_first(shop):
    folder = add_tree(shop, "../tree") / "api"
    assert f"`root`: {shop.root / 'api'}\n" in ask(shop, folder, {"read": "rates.py"})
    assert "'first'" in ask(shop, folder, {"read": "rates.py", "root": str(shop.root / "api")})


def test_the_enclosing_repository_is_served_only_when_asked_for(shop):
    assert "def cart_total" not in ask(shop, shop.root / "api", {"find": "cart_total"})
    text = ask(shop, shop.root / "api", {"find": "cart_total"}, repository=True)
    assert "web/cart.py" in text
    assert f"root: {shop.root}\n" in f"{text}\n"


@pytest.mark.parametrize("why", ["ignored", "home", "no repository"])
def test_a_folder_stays_the_root_where_no_project_encloses_it(why, shop, monkeypatch):
    shop.write("scratch/trial.py", "def try_out():\n    pass\n")
    if why == "ignored":
        shop.write(".gitignore", "scratch/\n")
    elif why == "home":
        monkeypatch.setenv("HOME", str(shop.root))
        monkeypatch.setenv("USERPROFILE", str(shop.root))
    else:
        (shop.root / ".git").rename(shop.root.parent / "gone")
    assert "in trial.py" in ask(shop, shop.root / "scratch", {"find": "try_out"}, repository=True)
