"""Decide and refine: the status of a reply, one line of advice, and the call that should follow."""

from collections.abc import Collection

from homein.loop.search import Search
from homein.ranking.certainty import confidence_signals
from homein.ranking.model import Model, logistic
from homein.ranking.relevance import HIGH
from homein.sessions.session import Session, Status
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
MAX_KEYWORDS = 3
MAX_READS = 3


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


def is_credible(search: Search) -> bool:
    """Whether anything is worth sending."""
    # A stack trace may share no word with the code, and still give a line of it.
    gives_line = any("/" in named.path for named in search.given_lines)
    return (
        bool(search.pins)
        or gives_line
        or any(
            ranking.hits
            and ranking.probability
            and (ranking.credibility >= MIN_CREDIBILITY or ranking.coverage.max() >= MIN_COVERAGE)
            for ranking in (search.main, *search.questions.values())
        )
    )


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


def rival_definitions(search: Search) -> list[str]:
    """The unrelated definitions of a name that is the whole task, when nothing picks one of them."""
    snapshot = search.snapshot
    pins = [pin for pin in search.pins if pin.is_definition and snapshot.files[pin.path].kind == Kind.SOURCE]
    if not search.main.task.symbol or not pins:
        return []
    best, floor = pins[0], RIVAL_SHARE * search.probability.get(pins[0].path, 0.0)
    rivals = {
        pin.path
        for pin in pins
        if pin.path != best.path
        and search.probability.get(pin.path, 0.0) >= floor
        and pin.path not in snapshot.copies(best.path)
        if best.path not in snapshot.imported_by(pin.path) and pin.path not in snapshot.imported_by(best.path)
    }
    return [best.path, *sorted(rivals)] if rivals else []


def suggestion(session: Session) -> dict[str, list[str]]:
    """The arguments that close the gaps that matter most."""
    tried = {keyword for wording in session.wordings for keyword in wording.keywords}
    gaps = [gap for gap in session.gaps if gap.target]
    short = bool(session.traits) and session.traits[0] < 0.5
    wanted = [gap for gap in gaps if gap.critical or short or gap.kind == "sibling"]
    arguments = {"read": list(dict.fromkeys(gap.target for gap in wanted))[:MAX_READS]}
    if session.round < session.max_rounds:
        keywords = [gap.keyword for gap in (*wanted, *gaps) if gap.keyword and gap.keyword not in tried]
        questions = [question.text for question in session.questions if not question.covered_by]
        asked_again = [text for text in questions if sum(text in wording.questions for wording in session.wordings) < 2]
        arguments = {"keywords": list(dict.fromkeys(keywords))[:MAX_KEYWORDS], "questions": asked_again, **arguments}
    return {name: value for name, value in arguments.items() if value}


def rewritten_queries(search: Search) -> list[str]:
    """Up to three other ways to ask, from the words that the project does have."""
    query = search.main.query
    known = query.telling_words
    related = [
        word for word, weight in zip(query.words, query.view("related"), strict=True) if weight and word not in known
    ]
    options = [known[:3], [*known[:1], *related[:2]] if related else [], known[3:6]]
    return [
        text
        for text in dict.fromkeys(" ".join(words) for words in options)
        if text and text != query.task.title.lower()
    ]


def advice_for(status: Status, session: Session) -> str:
    weak = session.round > 0 and session.confidence < WEAK_CONFIDENCE
    doubt = "This may be incomplete. "
    return {
        "indexing": "The index is still being built. Call again; `find` and `read` work already.",
        "budget_exhausted": f"{doubt}The session's budget is spent: work from what you have, or open a new session.",
        "sufficient": "Stop searching: this covers the task." if session.round else "That is all of it.",
        "rounds_exhausted": f"{doubt}No rounds are left; `find`, `read` and `more` still work.",
        "stagnant": f"{doubt * weak}Nothing new. Use other words or `find`, or work from what you have.",
        "not_found": "Nothing credible. Try other words or `find`; it may not exist here.",
        "ambiguous": "Say which one: `read` it as path#Symbol, or pass `relevant`.",
        "refine": f"{doubt * weak}If you need more, pass `next` back.",
    }[status]
