"""What a call returns, before it is rendered. `sessions.state` has what is stored of it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Literal, TypeVar

from homein.tokens import Counter

Status = Literal[
    "indexing", "budget_exhausted", "sufficient", "rounds_exhausted", "stagnant", "not_found", "ambiguous", "refine"
]
OutlineKind = Literal["too_long", "asked", "folder"]
Show = Literal["places", "code"]
Certainty = Literal["sure", "possible"]
ChangeStatus = Literal["added", "changed", "renamed", "deleted"]
GapKind = Literal[
    "definition", "caller", "sibling", "type", "config", "test", "terminology", "generated", "broken_link", "question"
]


@dataclass(frozen=True)
class ScoredFile:
    path: str
    score: float
    role: str
    reason: str
    copies: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Gap:
    """Something that the task may need and the host has not seen."""

    kind: GapKind
    detail: str
    critical: bool = False
    path: str = ""  # where to look
    line: int = 0
    keyword: str = ""  # what to search for
    target: str = ""  # what to `read`


@dataclass(frozen=True)
class Question:
    text: str
    covered_by: int = 0  # a chunk's number


@dataclass(frozen=True)
class Excerpt:
    """One contiguous range of a file."""

    number: int
    id: str
    path: str
    start_line: int
    end_line: int
    symbol: str
    text: str
    replaces: int = 0  # the number under which it was sent before it changed
    left_out: Sequence[tuple[int, int]] = ()  # the lines of its function that the host does not have


@dataclass(frozen=True)
class Place:
    """A span to pick, and the one line of it that best shows why it is listed."""

    path: str
    start_line: int
    end_line: int
    symbol: str
    line: int
    text: str
    score: float  # the ranker's probability that the task's lines are here
    reason: str
    beside: Sequence[str] = ()  # the names of its other definitions, the likeliest first


@dataclass(frozen=True)
class Pointer:
    """Stands in for lines that the host already has."""

    path: str
    start_line: int
    end_line: int
    number: int
    is_copy: bool = False  # the same text was sent from another place


@dataclass(frozen=True)
class Match:
    path: str
    line: int
    symbol: str
    text: str
    is_definition: bool = False
    before: Sequence[str] = ()  # with `context`: the lines around it, as they are indented
    after: Sequence[str] = ()
    indent: str = ""  # with `context`: what `text` lacks at its start
    is_context_cut: bool = False  # the reply had no room for all the lines around it


@dataclass(frozen=True)
class PathCount:
    """A file, and how many of its lines are hits. Without a `find`, how many lines it has."""

    path: str
    lines: int


@dataclass(frozen=True)
class Tally:
    """The totals of one `find` pattern."""

    pattern: str
    lines: int
    files: int


@dataclass(frozen=True)
class Outline:
    """The definitions of a file or class, or the names in a folder. Those have no lines."""

    path: str
    start_line: int
    end_line: int
    entries: Sequence[tuple[int, int, str]]
    left_out: int
    kind: OutlineKind = "too_long"


@dataclass(frozen=True)
class Companion:
    """A file that a change should also touch."""

    path: str
    line: int
    detail: str


@dataclass(frozen=True)
class Term:
    """A word of the task that the project lacks, what it says instead, and names that show it."""

    word: str
    project_words: Sequence[str]
    examples: Sequence[str]


@dataclass(frozen=True)
class Row:
    """A row of a lookup's table."""

    field: ClassVar[str]  # the structured field that lists rows of this type


@dataclass(frozen=True)
class Revision(Row):
    field = "history"
    target: str
    commit: str
    date: str
    subject: str


@dataclass(frozen=True)
class Usage(Row):
    field = "usages"
    target: str
    path: str
    line: int
    symbol: str  # the definition around the line
    text: str
    kind: str
    certainty: Certainty


@dataclass(frozen=True)
class JoinedUsage(Usage):
    string: str  # that the line shares with the target, which is all that joins them


@dataclass(frozen=True)
class Change(Row):
    """Of a definition. Without a symbol it is of some lines; without those, of a file or a folder."""

    field = "changes"
    path: str
    symbol: str
    status: ChangeStatus
    start_line: int = 0  # of a deleted definition, in the old version
    end_line: int = 0
    new_signature: bool = False
    was: str = ""  # the old name or path
    files: int = 0  # of a folder


@dataclass(frozen=True)
class TestToRun(Row):
    field = "tests"
    path: str
    symbol: str  # empty for the whole file
    clue: str


@dataclass(frozen=True)
class Step(Row):
    """A hop to a symbol. At depth 0 it is where a tree or a path starts."""

    field = "calls"
    depth: int
    path: str  # of the call
    line: int
    symbol: str  # what is called
    certainty: Certainty  # of the weakest hop on the way to it
    via: str  # the kind of hop, or of entry point
    defined_in: str
    defined_at: int
    text: str = ""  # the line that declares a route, or the string by which a hop is joined
    left_out: int = 0  # its own calls that have no row
    is_repeat: bool = False  # its own calls are under another row


@dataclass(frozen=True)
class Landmark(Row):
    """A part of a folder, an entry point or a much used symbol. It has every field of a `Place`."""

    field = "places"
    path: str
    start_line: int = 0
    end_line: int = 0
    symbol: str = ""
    line: int = 0
    text: str = ""  # from its own docs
    score: float = 0.0
    reason: str = ""  # "part", "used", or a kind of entry point
    beside: Sequence[str] = ()  # the largest things in it that have no row
    depth: int = 0
    count: int = 0  # a part's files, the entry points there, or the files that use a symbol
    left_out: int = 0  # things in it that are not even in `beside`


@dataclass(frozen=True)
class Section:
    """What one reply has of a lookup's table."""

    kind: str
    target: str
    detail: str  # its heading
    rows: Sequence[Row]
    total: int
    before: int = 0  # rows on earlier pages
    is_capped: bool = False  # there may be more than the total


ROW_TYPES: Sequence[type[Row]] = (Revision, Usage, Change, TestToRun, Step, Landmark)
SomeRow = TypeVar("SomeRow", bound=Row)


@dataclass(frozen=True)
class Budget:
    limit: int
    used: int
    counter: str


@dataclass(frozen=True)
class Result:
    session_id: str
    task_type: str
    round: int
    max_rounds: int
    status: Status
    confidence: float
    budget: Budget
    advice: str = ""
    has_more: bool = False
    next: Mapping[str, object] | None = None
    files: Sequence[ScoredFile] = ()
    ranges: Mapping[str, Sequence[tuple[int, int, str]]] = field(default_factory=dict)  # of files that were only scored
    ranking: Sequence[str] = ()
    chunks: Sequence[Excerpt] = ()
    pointers: Sequence[Pointer] = ()
    outlines: Sequence[Outline] = ()
    matches: Sequence[Match] = ()
    total_matches: int = 0
    matches_before: int = 0  # on earlier pages
    tallies: Sequence[Tally] = ()
    terms: Sequence[Term] = ()
    gaps: Sequence[Gap] = ()
    file_gaps: Mapping[str, Sequence[Gap]] = field(default_factory=dict)
    questions: Sequence[Question] = ()
    companions: Sequence[Companion] = ()
    skipped: Mapping[str, str] = field(default_factory=dict)
    notes: Sequence[str] = ()
    is_scoring: bool = False  # files were scored, and none was searched for
    places: Sequence[Place] = ()  # best first
    located: float = 0.0  # the expected share of the task's lines that were sent or listed
    show: Show = "code"
    is_search: bool = False
    echoes: Sequence[str] = ()  # those of the notes that only repeat an argument
    sections: Sequence[Section] = ()
    paths: Sequence[PathCount] = ()  # with `files_only`, in place of `matches`
    total_paths: int = 0
    is_find_capped: bool = False  # some files were not searched in time, so there may be more than the totals
    leads: Sequence[Place] = ()  # new places that the lines of a `read` lead to, best first
    tree: str = ""  # which git worktree this is of, where the caller may be in another

    def rows(self, kind: type[SomeRow]) -> list[SomeRow]:
        return [row for section in self.sections for row in section.rows if isinstance(row, kind)]

    @property
    def history(self) -> list[Revision]:
        return self.rows(Revision)

    @property
    def usages(self) -> list[Usage]:
        return self.rows(Usage)

    @property
    def changes(self) -> list[Change]:
        return self.rows(Change)

    @property
    def tests(self) -> list[TestToRun]:
        return self.rows(TestToRun)

    @property
    def calls(self) -> list[Step]:
        return self.rows(Step)

    @property
    def overview(self) -> list[Landmark]:
        return self.rows(Landmark)


Cost = Callable[[Result, Counter], int]
"""The tokens that a result takes once it is rendered."""


def plain_cost(result: Result, counter: Counter) -> int:
    """For callers that render nothing: the code, the places, the matches, the rows and the reasons."""
    parts = (
        *(f"{chunk.path} {chunk.text}" for chunk in result.chunks),
        *(" ".join([match.path, *match.before, match.text, *match.after]) for match in result.matches),
        *(file.path for file in result.paths),
        *(f"{place.symbol} {place.text}" for place in result.places),
        *(f"{file.path} {file.reason}" for file in result.files),
        *(name for outline in result.outlines for _, _, name in outline.entries),
        *(gap.detail for gap in result.gaps),
        *(section.detail for section in result.sections),
        *(" ".join(map(str, vars(row).values())) for row in result.rows(Row)),
    )
    return counter.count("\n".join(parts))
