"""What a caller may ask for, and the limits on it."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

from homein.errors import HomeinError
from homein.remarks import Remark

MIN_REPLY_TOKENS, DEFAULT_REPLY_TOKENS, MAX_REPLY_TOKENS = 300, 4_000, 9_000
MAX_TEXT = 100_000
MAX_ITEM = 2_000
MAX_ITEMS = 100
MAX_QUESTIONS = 10
MAX_CONTEXT = 50
SHOWS = ("places", "code")
TASK_TYPES = ("auto", "lookup", "bugfix", "feature", "explain")
LOOKUPS = ("overview", "changes", "usages", "calls", "history")  # answered with tables, in the order of a reply


@dataclass(frozen=True)
class Request:
    """The arguments of `iterative_retrieve`, with `paths` and `citations` for the other tools. Empty means absent."""

    task: str = ""
    session_id: str = ""
    query: str = ""
    keywords: Sequence[str] = ()
    questions: Sequence[str] = ()
    patterns: Sequence[str] = ()
    excludes: Sequence[str] = ()
    relevant: Sequence[str] = ()
    irrelevant: Sequence[str] = ()
    find: Sequence[str] = ()
    read: Sequence[str] = ()
    more: bool = False
    resend: bool = False
    max_tokens: int | None = None
    task_type: str = ""
    budget_tokens: int | None = None
    context_window: int | None = None
    root: str = ""
    paths: Sequence[str] = ()
    citations: Sequence[str] = ()
    show: str = ""
    history: Sequence[str] = ()
    usages: Sequence[str] = ()
    changes: str = ""
    calls: Sequence[str] = ()
    overview: str = ""
    context: int | None = None
    files_only: bool = False

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if field.default == ():
                items = [value] if isinstance(value, str) else value or ()
                _check_list(field.name, items)
                distinct = dict.fromkeys(_valid(item) for item in items if item.strip())
                object.__setattr__(self, field.name, list(distinct))
            elif isinstance(value, str):
                if len(value) > MAX_TEXT:
                    raise HomeinError(
                        f"`{field.name}` has {len(value):,} characters; the limit is {MAX_TEXT:,}. "
                        "Keep the description and the end of any log."
                    )
                object.__setattr__(self, field.name, _valid(value).strip())
        for name, choices in (("task_type", TASK_TYPES), ("show", SHOWS)):
            if (value := getattr(self, name)) and value not in choices:
                raise HomeinError(f"`{name}` must be one of {', '.join(choices)}, not {value[:40]!r}.")

    @property
    def has_wording(self) -> bool:
        return bool(self.task or self.query or self.keywords or self.questions)

    @property
    def lookups(self) -> list[tuple[str, str]]:
        """The argument and the target of each lookup that is answered with tables."""
        given = {name: value for name in LOOKUPS if (value := getattr(self, name))}
        return [
            (name, item) for name, value in given.items() for item in ([value] if isinstance(value, str) else value)
        ]

    @property
    def lists_files(self) -> bool:
        """Whether `files_only` applies. Beside anything else that is asked, it needs a `find` or `patterns`."""
        is_alone = not (self.has_wording or self.more or self.read or self.lookups)
        return self.files_only and bool(self.find or self.patterns or is_alone)

    @property
    def by_name(self) -> bool:
        return bool(self.find or self.read or self.lookups or self.lists_files)

    @property
    def is_round(self) -> bool:
        return self.has_wording or not (self.by_name or self.more)

    def given(self) -> dict[str, object]:
        """The arguments that are present."""
        return {name: value for name, value in vars(self).items() if value}

    def reply_cap(self) -> tuple[int, list[Remark]]:
        return clamped("max_tokens", self.max_tokens, DEFAULT_REPLY_TOKENS, MIN_REPLY_TOKENS, MAX_REPLY_TOKENS)

    def context_lines(self) -> tuple[int, list[Remark]]:
        return clamped("context", self.context, 0, 0, MAX_CONTEXT)


def clamped(name: str, value: int | None, default: int, low: int, high: int) -> tuple[int, list[Remark]]:
    if value is None:
        return min(default, high), []
    result = min(max(value, low), high)
    return result, [] if result == value else [Remark("clamped", name=name, value=value, result=result)]


def _valid(text: str) -> str:
    """Without lone surrogates, which JSON lets through and nothing else accepts."""
    return text.encode(errors="replace").decode()


def _check_list(name: str, items: Sequence[str]) -> None:
    most = MAX_QUESTIONS if name == "questions" else MAX_ITEMS
    if len(items) > most:
        raise HomeinError(f"`{name}` has {len(items):,} entries; the limit is {most}. Split them over several calls.")
    if any(len(item) > MAX_ITEM for item in items):
        raise HomeinError(f"An entry of `{name}` is longer than {MAX_ITEM:,} characters. Shorten it.")
