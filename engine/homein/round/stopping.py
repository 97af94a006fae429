"""Whether a search found anything credible, and whether a session has enough."""

from collections.abc import Collection, Sequence

from homein.ranking.certainty import confidence_signals
from homein.ranking.model import Model, logistic
from homein.ranking.relevance import HIGH
from homein.round.keywords import NamedSpan
from homein.round.search import Search
from homein.sessions.state import Session
from homein.workspace import Kind

# For an issue, a short request and a short question. The host of a short task judges its short answer at a glance.
ENOUGH_CONFIDENCE = (0.86, 0.75, 0.7)
# The right files are not yet the right lines: an issue also needs this share of the chunks' probability.
# A host that has asked again wants more than the first answer gave.
ENOUGH_MASS, ENOUGH_MASS_LATER = 0.55, 0.9
ENOUGH_HIGH_FILES = 3
WEAK_CONFIDENCE = 0.5
MIN_CREDIBILITY = 0.05
FULL_CREDIBILITY = (0.5, 0.6, 0.8)  # the fit sees as many misplaced tasks as real ones, so it is too suspicious
MIN_COVERAGE = 0.45
RIVAL_SHARE = 0.1  # of the best file's probability


def _for(session: Session, values: tuple[float, float, float]) -> float:
    """The value for a session's task, between those for an issue, a short request and a short question."""
    return round(sum(trait * value for trait, value in zip(session.traits or (1, 0, 0), values, strict=True)), 2)


def confidence_of(session: Session, sent: Collection[str], model: Model) -> float:
    """The probability that code has come from every file that the task needs."""
    if not sent or not session.probabilities:
        return 0.0
    signals = confidence_signals(session.probabilities, sent, session.traits)
    return round(
        logistic(model.confidence, signals) * min(1.0, session.credibility / _for(session, FULL_CREDIBILITY)), 2
    )


def is_credible(search: Search, named: Sequence[NamedSpan]) -> bool:
    """Whether anything is worth sending."""
    # A stack trace may share no word with the code, and still give a line of it.
    gives_line = any("/" in file.path for file in search.given_lines)
    return (
        bool(named)
        or gives_line
        or any(
            ranking.hits
            and ranking.probability
            and (ranking.credibility >= MIN_CREDIBILITY or ranking.coverage.max() >= MIN_COVERAGE)
            for ranking in (search.main, *search.questions.values())
        )
    )


def is_weak(session: Session) -> bool:
    return session.round > 0 and session.confidence < WEAK_CONFIDENCE


def is_sufficient(session: Session) -> bool:
    """No critical gap, and either several files that handle the task or enough confidence."""
    mass = ENOUGH_MASS if session.round <= 1 else ENOUGH_MASS_LATER
    if any(gap.critical for gap in session.gaps) or session.mass < _for(session, (mass, 0, 0)):
        return False
    sent = {item.path for item in session.sent}
    high = sum(file.score >= HIGH and file.path in sent for file in session.files)
    return session.confidence >= _for(session, ENOUGH_CONFIDENCE) or (
        high >= ENOUGH_HIGH_FILES and session.confidence >= WEAK_CONFIDENCE
    )


def rival_definitions(search: Search, named: Sequence[NamedSpan]) -> list[str]:
    """The unrelated definitions of a name that is the whole task, when nothing picks one of them."""
    snapshot = search.snapshot
    spans = [span for span in named if span.is_definition and snapshot.files[span.path].kind == Kind.SOURCE]
    if not search.main.task.symbol or not spans:
        return []
    best, floor = spans[0], RIVAL_SHARE * search.probability.get(spans[0].path, 0.0)
    rivals = {
        span.path
        for span in spans
        if span.path != best.path
        and search.probability.get(span.path, 0.0) >= floor
        and span.path not in snapshot.copies(best.path)
        if best.path not in snapshot.imported_files(span.path) and span.path not in snapshot.imported_files(best.path)
    }
    return [best.path, *sorted(rivals)] if rivals else []
