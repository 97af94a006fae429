"""Which of a task's words carry its point. In a user's report the rarest words are often only its way of talking."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from homein.index.snapshot import Snapshot
from homein.index.terms import terms_of
from homein.ranking.task.parsing import Task, Zone

MAX_TERMS_READ = 400
# What multiplies the weight of a word, each as its logarithm:
AT_THE_START, START_TERMS = 1.2, 12  # where the subject is named; it fades over this many terms
QUOTED, CAPITALISED = 0.8, 0.5  # as are the words on a screen, and the names of features
IN_A_PATH = 0.6  # the project has files about it
NOT_TYPED = -1.0  # a stand-in, or two words that happen to be joined somewhere
FOR_RARITY = -0.1  # for each unit: rarity says less than BM25 takes it to
_QUOTED = re.compile(r'"[^"\n]{1,200}"|“[^”\n]{1,200}”|`[^`\n]{1,200}`')
_CAPITALISED = re.compile(r"(?<=[\w,] )[A-Z]\w+")


def emphasis(task: Task, terms: Sequence[int], snapshot: Snapshot) -> NDArray[np.float64]:
    """A factor for each term."""
    spoken = "\n".join([line for zone, line in task.lines if zone <= Zone.PROSE][:MAX_TERMS_READ])
    said = terms_of(spoken[: 10 * MAX_TERMS_READ])
    position = {term: at for at, term in reversed(list(enumerate(said)))}
    quoted, capitalised = (set(terms_of(" ".join(pattern.findall(spoken)))) for pattern in (_QUOTED, _CAPITALISED))
    logarithms = [
        (AT_THE_START * np.exp(-position[term] / START_TERMS) if term in position else NOT_TYPED)
        + QUOTED * (term in quoted)
        + CAPITALISED * (term in capitalised)
        + IN_A_PATH * bool(snapshot.frequency(term, "path"))
        + FOR_RARITY * snapshot.rarity(term)
        for term in terms
    ]
    return np.asarray(np.exp(logarithms), dtype=float)
