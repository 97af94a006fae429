"""What a search has for a reply, before anything is packed."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from homein.remarks import Remark, Say
from homein.reply.candidate import Candidate, Selection
from homein.reply.files import FileCache
from homein.reply.sent import SentLines
from homein.result import GapKind
from homein.round import candidates, context, stopping
from homein.round.keywords import MAX_SPANS, KeywordFinder, NamedSpan
from homein.round.links import Links, Site, focus_among
from homein.round.search import Search
from homein.round.suggestion import rewritten_queries
from homein.sessions.state import Session
from homein.workspace import Kind

QUESTION_AIM = 730  # tokens of code, after which a short question gets no further chunk
SOUGHT_WORDS = 8  # looked for in a line that has to be cut


@dataclass(frozen=True)
class Round:
    """A search and its candidates. It has no selection if nothing is credible."""

    links: Links
    is_new: bool  # else it is the next page of the last round
    named: Sequence[NamedSpan]
    notes: Sequence[Remark]
    selection: Selection | None = None
    linked: Mapping[str, Remark | None] = field(default_factory=dict)  # why the files of linked candidates matter

    @property
    def search(self) -> Search:
        return self.links.search


def gather_round(
    search: Search, session: Session, files: FileCache, sent: SentLines, say: Say, cap: int, *, is_new: bool
) -> Round:
    """What was named and the best chunk, then whatever is worth its tokens, then a look at other likely files."""
    ranking, links = search.main, Links(search, files)
    named, notes = named_spans(search, session, files, sent)
    if not stopping.is_credible(search, named):
        count = len(search.snapshot.files if search.scope.among is None else search.scope.among)
        notes.append(Remark("searched", count=count, words=[ranking.task.title, *search.wording.questions]))
        queries = rewritten_queries(search)
        return Round(links, is_new, named, [*notes, Remark("try", queries=queries)] if queries else notes)
    is_first = not session.round
    is_later = not is_new or (not is_first and (search.wording.suggested or not ranking.shortness))
    offered = list(candidates.named_candidates(search, named)) if is_new else []
    offered += candidates.ranked_candidates(search, sent, is_later=is_later, alone=not is_new)
    glances = list(candidates.glances(search)) if is_first else []
    is_short_bug = is_first and session.task_type == "bugfix" and ranking.is_short and not ranking.task.symbol
    linked, reasons = _caller_and_test(links, offered) if is_short_bug else ([], {})
    is_answered = ranking.task.symbol and named and not is_later
    selection = Selection(
        [*offered, *glances, *linked],
        describe=lambda path: context.scored_file(search, path, session, say),
        aim=-math.inf if is_answered else QUESTION_AIM + (1 - ranking.traits[2]) * cap,
        kept_free=candidates.GLANCE_TOKENS * len(glances) // 2,
        sought=ranking.query.telling_words[:SOUGHT_WORDS],
        joins_neighbours=not ranking.is_short,
        points_back=not search.wording.suggested,
    )
    return Round(links, is_new, named, notes, selection, reasons)


def named_spans(
    search: Search, session: Session, files: FileCache, sent: SentLines
) -> tuple[list[NamedSpan], list[Remark]]:
    """What the keywords name, and a task that is one name. The server's own keywords mean their gaps."""

    def likelihood(path: str, start: int, end: int) -> tuple[float, float]:
        return search.probability.get(path, 0.0), search.value_at(path, start, end)

    wording, symbol = search.wording, search.main.task.symbol
    finder = KeywordFinder(search.snapshot, files, sent, search.allows, likelihood)
    gaps = {gap.keyword: gap for gap in session.gaps if wording.suggested and gap.line and search.allows(gap.path)}
    spans, notes = finder.spans_of(symbol) if symbol and not wording.suggested else ([], [])
    for keyword in wording.keywords:
        gap = gaps.get(keyword)
        found, more = finder.spans_of(keyword) if not gap or gap.kind == "sibling" else ([], [])
        spans += [NamedSpan(gap.path, gap.line, gap.line, keyword, is_definition=False), *found] if gap else found
        notes += more if gap or found else [Remark("no_match", keyword=keyword, partial=bool(search.snapshot.pending))]
    if not wording.suggested:
        # A long issue's lines are often of another version, so they only rank.
        lines = [
            NamedSpan(file.path, file.place.line, file.place.line, file.place.path, is_definition=False)
            for file in (search.given_lines if search.main.is_short else ())
            if (facts := search.snapshot.facts(file.path)) and file.place.line <= facts.line_count
        ]
        spans += [*search.quoted, *lines[:MAX_SPANS]]
    return list(dict.fromkeys(spans)), notes


def _caller_and_test(links: Links, offered: Sequence[Candidate]) -> tuple[list[Candidate], dict[str, Remark | None]]:
    """The rest of a bug's checklist."""
    likely = [candidate for candidate in offered if candidate.reason != "later"]
    found: dict[GapKind, Site] = {}
    chunks, reasons = [], {}
    for best in focus_among(likely, links.files, 1):
        if links.kind(best.path) != Kind.SOURCE:
            break
        is_function = best.definition and best.definition.kind == "function"
        callers = links.callers(best, (Kind.SOURCE,)) if is_function else []
        if callers and not any(
            c.path == site.path and c.start <= site.line <= c.end for site in callers for c in likely
        ):
            found["caller"] = callers[0]
        if test := links.test_of(best):
            found["test"] = test
        for kind, site in found.items():
            chunks.append(candidates.small_chunk(links.search, site.path, site.line))
            reasons[site.path] = context.link_reason(kind, site.name, best)
    return list(filter(None, chunks)), reasons
