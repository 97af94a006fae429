"""A one-line task that asks for several things."""

import re

from homein.index.terms import terms_of
from homein.ranking.task.intent import TESTS_TOO
from homein.ranking.task.parsing import IN_QUOTES, Task
from homein.ranking.task.vocabulary import filler

MAX_WORDS = 40  # a longer text tells a story, and its "and" joins no requests
MAX_BARE_WORDS = 3
_ENCLOSED = re.compile(rf"\([^)]*\)|\[[^\]]*\]|{IN_QUOTES.pattern}")
_AND = r"(?:and(?: also| then)?|plus|as well as|then)"
# A longer phrase that starts otherwise goes on about the same thing: "the menu is slow and should be cached".
_OPENS_PART = re.compile(
    r"(?:the|an?|its|their|our|all|every|each|how|where|what|which|who|add|fix|update|remove|rename|change|make|show)\b",
    re.I,
)
_JOINT = re.compile(rf"[,;:]\s+(?:{_AND}\s+)?|\s+{_AND}\s+", re.I)


def parts_of_task(task: Task) -> list[str]:
    """The members of a list in a task's one sentence, or nothing if it has no list."""
    title = TESTS_TOO.sub("", task.title)
    blanked = _ENCLOSED.sub(lambda enclosed: "x" * len(enclosed[0]), title)
    joints = list(_JOINT.finditer(blanked))
    is_list = any(re.search("[a-z]", joint[0]) for joint in joints) or blanked.count(", ") > 1
    if not is_list or task.words > MAX_WORDS or re.search(r"[a-z][.?!] [A-Z]", blanked):
        return []
    starts, ends = [0, *(joint.end() for joint in joints)], [*(joint.start() for joint in joints), len(title)]
    parts = [title[start:end].strip(" .?!") for start, end in zip(starts, ends, strict=True)]
    parts[1:] = [part for part in parts[1:] if _OPENS_PART.match(part) or len(part.split()) <= MAX_BARE_WORDS]
    parts = [part for part in dict.fromkeys(parts) if set(terms_of(part)) - filler()]
    is_one_phrase = len(parts) == 2 and parts[0].isalpha() and " " in parts[1] and not is_spelled_out(parts[1])
    return parts if len(parts) > 1 and not is_one_phrase else []  # "read and write locks" is one thing


def is_spelled_out(part: str) -> bool:
    """Whether a part is surely a thing or a request. A bare word may as well describe the one before it."""
    return bool(_OPENS_PART.match(part) or re.search(r"_|[a-z][A-Z]", part))
