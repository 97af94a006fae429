"""A session, call by call, and the list of sessions."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from homein.workspace import Root
from homein_server.terminal.output import Fields, budget_bar, file_line, left_open, line, place, status_text
from homein_tools.views import headline

__all__ = ["session_list_lines", "trace_lines"]


def trace_lines(report: Fields, root: Root) -> Iterator[Text]:
    budget = report["budget"]
    yield line((f"session {report['session_id']}", "bold"), f" · {report['task_type']} · ", headline(report["task"]))
    for call in report["calls"]:
        yield Text()
        yield from _call(call, budget["limit"], root)
    yield Text()
    yield from left_open(report)
    yield line(
        status_text(report["status"]),
        f" · round {report['round']}/{report['max_rounds']} · confidence {report['confidence']:.2f} · ",
        budget_bar(budget["used"], budget["limit"]),
        (f" ({budget['counter']})", "dim"),
    )


def session_list_lines(sessions: Sequence[Fields]) -> Iterator[Text]:
    if not sessions:
        yield line("No sessions yet.")
    for session in sessions:
        status, style = status_text(session["status"])
        yield line(
            (session["session_id"], "bold"),
            (f"  {session['opened']}  ", "dim"),
            (f"{status:<16}", style),
            f"  round {session['round']}  {session['used']:>6,} tokens  {headline(session['task'])}",
        )


def _call(call: Fields, limit: int, root: Root) -> Iterator[Text]:
    yield line(
        (f"round {call['round']}", "bold"),
        f" · {call['tool']} · ",
        status_text(call["status"]),
        f" · confidence {call['confidence']:.2f}",
    )
    for search in call["searches"]:
        yield line(
            "  search ", headline(search["query"]), (f"  {search['hits']} hits, best {search['best']:.2f}", "dim")
        )
    for table in call["lookups"]:
        yield line("  ", table["detail"])
    for file in call["files"]:
        yield file_line(file, root, indent="  ")
    for sent in call["sent"]:
        where = place(root, sent["path"], sent["start_line"], sent["end_line"])
        yield line(f"  sent [{sent['number']}] ", where, f" {sent['symbol']}" if sent["symbol"] else "")
    for row in call["listed"]:
        yield line("  listed ", place(root, row["path"], row["start_line"], row["end_line"]))
    yield line("  ", budget_bar(call["used"], limit), (f" (+{call['tokens']:,})", "dim"))
