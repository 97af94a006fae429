import pytest

from homein.lookup import find
from tools.samples import SHOP, all_pages, hits


def test_find_gives_every_line_with_its_symbol_and_the_definition_first(project):
    reply = project(SHOP).retrieve(find="apply_discount")
    assert [(match["path"], match["line"], match["symbol"]) for match in reply["matches"]] == [
        ("shop/pricing.py", 8, "apply_discount"),
        ("shop/checkout.py", 1, ""),
        ("shop/checkout.py", 6, "checkout"),
        ("tests/test_pricing.py", 1, ""),
        ("tests/test_pricing.py", 4, "test_apply_discount"),
        ("tests/test_pricing.py", 5, "test_apply_discount"),
    ]
    assert 'find: "apply_discount" 6 lines in 3 files (6 of 6 shown)' in reply["text"]


def test_literals_are_not_syntax_and_regexes_match_within_a_line(project):
    served = project({"a.txt": "run -u\nbat --paging=never\nstd::vector<a.b>\naxb Total\n\ntotal 12\n/\n"})
    expected = {
        "-u": [1],
        "--paging": [2],
        "std::vector<": [3],
        "a.b": [3],
        "/a.b/": [3, 4],
        "total": [6],
        "/total/i": [4, 6],
        r"/^total \d+$/": [6],
        r"/Total\s+total/": [],
        "/^$/": [5],
        "/": [7],
    }
    for pattern, lines in expected.items():
        assert [line for _, line in hits(served.retrieve(find=pattern))] == lines, pattern


def test_each_pattern_has_its_totals_and_a_line_counts_once(project):
    reply = project({"a.txt": "red green red\ngreen\n", "b.txt": "green\n"}).retrieve(find=["red", "green", "blue"])
    assert [tuple(total.values()) for total in reply["totals"]] == [("red", 1, 1), ("green", 3, 2), ("blue", 0, 0)]
    assert reply["total_matches"] == 3


def test_repeats_are_folded(project):
    files = {f"m{at}.py": "import ledger\n" for at in range(3)} | {"z.py": "def f():\n" + "    ledger.post()\n" * 3}
    text = project(files).retrieve(find="ledger")["text"]
    assert "in m0.py:1, m1.py:1, m2.py:1\n  each: import ledger\nin z.py\n  2,3,4 f: ledger.post()" in text


def test_pages_hold_every_hit_once_and_keep_the_filters(project):
    files = {f"{folder}/{at}.txt": "".join(f"needle {n}\n" for n in range(20)) for folder in "ab" for at in range(5)}
    pages = all_pages(project(files), find=["needle", "absent"], excludes="b/")
    assert hits(*pages) == [(f"a/{at}.txt", line) for at in range(5) for line in range(1, 21)]
    assert {page["total_matches"] for page in pages} == {100}
    assert f"of 100 shown, after {len(pages[0]['matches'])})" in pages[1]["text"]


def test_a_hit_in_an_overlong_line_is_shown_with_its_surroundings(project):
    served = project({"a.txt": f"{'鬱齉 ' * 900}needle{' 龘鬱' * 900}\n" * 3})
    matches = [match for page in all_pages(served, find="needle") for match in page["matches"]]
    assert [match["line"] for match in matches] == [1, 2, 3]
    assert all("needle" in match["text"] and match["text"][0] == match["text"][-1] == "…" for match in matches)


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("/(a|aa)+$/", "takes too long"),
        ("/(a{999}){999}/", "repeat counts that are too large"),
        ("/(unclosed/", "not a valid regex"),
        ("two\nlines", "within one line"),
    ],
)
def test_a_bad_pattern_is_an_error_and_not_an_empty_result(project, monkeypatch, pattern, message):
    monkeypatch.setattr(find, "REGEX_SECONDS", 0.05)
    assert message in project({"a.txt": "a" * 200 + "!\n"}).error(find=pattern)


def test_sound_patterns_are_not_taken_for_slow_ones(project, monkeypatch):
    served = project({"a.txt": "12345678-1234-1234-1234-123456789012 " * 2 + "\n"})
    assert served.retrieve(find="/" + r"\d{8}-\d{4}-\d{4}-\d{4}-\d{12} " * 2 + "/")["total_matches"] == 1
    monkeypatch.setattr(find, "REGEX_SECONDS", -1)
    assert served.retrieve(find="1234")["total_matches"] == 1


def test_a_small_reply_keeps_the_totals_of_the_patterns_that_hit(project):
    reply = project(SHOP).retrieve(find=[*(f"absent{at}" for at in range(99)), "VAT_RATE"], max_tokens=300)
    assert '"VAT_RATE" 2 lines in 1 file' in reply["text"]


def test_no_hit_names_the_files_that_could_not_be_searched(project):
    reply = project({"dump.sql": "needle\n" * 800_000, "a.txt": "hay\n"}).retrieve(find="needle")
    assert (reply["status"], reply["skipped"]) == ("not_found", [{"path": "dump.sql", "reason": "too large"}])


@pytest.mark.parametrize("indexed", ["before the edit", "after the edit"])
def test_a_secret_in_a_file_that_had_none_is_not_counted(project, indexed):
    served = project({"app.py": "timeout = 5\n"})
    served.tools.engine.build_index()
    served.write("app.py", 'timeout = 5\npassword = "' + 'Zq8vK2mW9xT4"\n')
    if indexed == "after the edit":
        served.tools.engine.build_index()
    reply = served.retrieve(find=["Zq8vK2", "/Zq8v[A-Z]/", "timeout"])
    assert [total["lines"] for total in reply["totals"]] == [0, 0, 1]


def test_a_masked_line_is_found_as_it_was_shown(project):
    served = project({"app.py": 'password = "' + 'Zq8vK2mW9xT4"\n'})
    [shown] = served.retrieve(find="password")["matches"]
    for literal in (shown["text"], "[masked]"):
        assert hits(served.retrieve(find=literal)) == [("app.py", 1)], literal


def test_the_index_changes_no_hit(project):
    notebook = '{"cells": [\n{"source": ["needle = 1"],\n"outputs": [{"text": ["needle"]}]}]}\n'
    files = {
        "a.ipynb": notebook,
        "crlf.txt": "hay\r\nneedle\r\n",
        "wide.txt": "hay\nhay\nneedle\n".encode("utf-16"),
        "packed.js": "needle();{}" * 200,
    }
    served = project(files)
    expected = {("a.ipynb", 2), ("crlf.txt", 2), ("wide.txt", 3)}
    for _ in ("without an index", "with one"):
        for pattern in ("needle", "/needle( |$|\\()/"):
            reply = served.retrieve(find=pattern)
            assert (set(hits(reply)), reply["total_matches"]) == (expected, 3)
        served.tools.engine.build_index()
