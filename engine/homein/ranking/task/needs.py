"""What of a task can be looked for in raw text, while the index is being built."""

import re
from collections import Counter

from homein.index.terms import parts_of, stem_of_word, term_of, words_of
from homein.index.triage import Needs
from homein.ranking.task.parsing import Zone, read_task
from homein.ranking.task.vocabulary import filler

# Each word costs a pass over the tree.
MAX_NAMES, MAX_WORDS = 6, 12
MAX_PLACES = 20
SHORTEST_WORD = 3  # shorter ones stand inside too many others
BODY_WEIGHT = 0.5  # of a word or a name that the title lacks
_RUN = re.compile(r"\w{1,80}")
_FOLDER = re.compile(r"(?<![\w./-])(?:[\w.-]{1,80}/){1,20}(?![.-]?\w)")  # by its last slash, which no place has


def needs_of(text: str) -> Needs:
    task = read_task(text)
    mentions = [
        item for item in task.mentions if item.marked or not item.name[1:].islower() or item.name == task.symbol
    ]
    mentions.sort(key=lambda item: (item.zone, -item.count))
    names: dict[str, float] = {}
    for item in mentions:
        if len(item.name) >= SHORTEST_WORD and len(names) < MAX_NAMES:
            names.setdefault(item.name.lower(), 1.0 if item.zone == Zone.TITLE else BODY_WEIGHT)
    in_title = _stems(task.title)
    in_body = Counter(stem for zone, line in task.lines if zone == Zone.PROSE for stem in _stems(line))
    stems = [*sorted(in_title, key=lambda stem: (-in_body[stem], -len(stem))), *dict(in_body.most_common(MAX_WORDS))]
    others = [stem for stem in dict.fromkeys(stems) if stem not in names][:MAX_WORDS]
    written = [*(place.path for place in task.places), *_FOLDER.findall(text)]
    places = dict.fromkeys(path.lower().removeprefix("./").removesuffix("/") for path in written)
    words = names | {stem: 1.0 if stem in in_title else BODY_WEIGHT for stem in others}
    return Needs(words, list(names), list(places)[:MAX_PLACES])


def _stems(line: str) -> list[str]:
    words = [word for run in _RUN.findall(line) for word in _as_written(run)]
    stems = (_shared_start(word) for word in words if term_of(word) not in filler())
    return [stem for stem in stems if len(stem.encode()) >= SHORTEST_WORD]


def _as_written(run: str) -> list[str]:
    """The index joins the parts of a name and drops accents. Raw text does neither."""
    words = [word for word in words_of(run) if word in run.lower()]
    return words if words or run.isascii() else parts_of(run)


def _shared_start(word: str) -> str:
    """What a word's other forms start with too. The stem of "query" is "queri"."""
    stem = stem_of_word(word)
    while not word.startswith(stem):
        stem = stem[:-1]
    return stem
