"""Whether a task is written in another human language than English."""

import re

from homein.index.terms import terms_of
from homein.ranking.task.parsing import IN_QUOTES, Task
from homein.ranking.task.vocabulary import filler, other_languages

MIN_WORDS = 2
_ENGLISH = frozenset(("the", "is", "are", "of", "to", "and", "for", "with", "on", "it", "that"))


def foreign_terms(task: Task) -> list[int]:
    """The terms of the title's plain words, if those are not English. Names and quoted text say nothing about that."""
    unquoted = IN_QUOTES.sub(" ", task.title)
    words = [word.lower() for word in re.findall(r"(?<![\w./-])[^\W\d_]+(?![\w/-]|\.\w)", unquoted)]
    # Chinese and Japanese have no spaces, so a run counts by its terms.
    foreign = sum(word in other_languages() if word.isascii() else len(terms_of(word)) for word in words)
    english = sum(word in _ENGLISH or not filler().isdisjoint(terms_of(word)) for word in words if word.isascii())
    is_foreign = foreign > english and foreign >= min(MIN_WORDS, len(words))
    return terms_of(" ".join(words)) if is_foreign else []
