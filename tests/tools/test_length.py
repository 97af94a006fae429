"""Text that takes few tokens still stays within what hosts pass on."""

import re

import pytest

LONGEST = 36_000
LINES = 600
RULED = "".join(f"{' ' * 60}ledger_{n} {'=' * 80}\n" for n in range(LINES))


@pytest.mark.parametrize(
    "arguments", [{"read": f"ruled.txt:1-{LINES}"}, {"find": "ledger", "context": 1}], ids=["read", "find"]
)
def test_long_replies_come_in_pages_that_lose_nothing(arguments, project):
    app = project({"ruled.txt": RULED})
    pages = [app.retrieve(**arguments, max_tokens=9000)]
    while pages[-1]["has_more"]:
        pages.append(app.retrieve(session_id=pages[0]["session_id"], more=True, max_tokens=9000))
    assert 0.8 * LONGEST < max(len(page["text"]) for page in pages) <= LONGEST
    numbers = {int(number) for page in pages for number in re.findall(r"ledger_(\d+)", page["text"])}
    assert numbers == set(range(LINES))
    assert pages[-1]["budget"]["used"] == pytest.approx(sum(app.count(page["text"]) for page in pages), abs=len(pages))


def test_only_what_a_shortened_reply_holds_counts_as_sent(project):
    app = project({"ruled.txt": RULED})
    first = app.retrieve(read=f"ruled.txt:1-{LINES}", max_tokens=9000)
    last = first["chunks"][-1]["end_line"]
    again = app.retrieve(session_id=first["session_id"], read=f"ruled.txt:{last}-{last + 5}")
    assert [chunk["start_line"] for chunk in again["chunks"]] == [last + 1]


def test_a_trace_is_paged_by_length_too(project):
    app = project({"a.py": "ledger = 1\n"})
    rules = [f"{n} {'=' * 1000}" for n in range(80)]
    session = app.retrieve(read="a.py", excludes=rules)["session_id"]
    pages = [app.trace(session_id=session, view="events", max_tokens=9000, page=1)]
    pages += [
        app.trace(session_id=session, view="events", max_tokens=9000, page=n + 2) for n in range(pages[0]["pages"] - 1)
    ]
    assert max(len(page["text"]) for page in pages) <= LONGEST
    record = "".join(part["text"] for page in pages for part in page["events"] if part["type"] == "part")
    assert all(rule in record for rule in rules)
