"""Docs and tests speak the user's language and name the code. Their best passages lead from one to the other."""

import numpy as np

from homein.index.facts import Terms, distinct
from homein.ranking.signals.evidence import Evidence, relative
from homein.ranking.task.query import Floats
from homein.workspace import Kind

PASSAGES = 2  # of each of the best few files
LEADERS = 3
MAX_TERMS = 250  # of one file's passages
MAX_HOLDERS = 5  # a term in more of the candidates points at none of them
MAX_WEIGHED = 40


def leads_to(kind: Kind, in_names: bool, evidence: Evidence) -> Floats:
    """How many rare terms of those passages a source file has: in the names that it defines, or anywhere."""
    totals = np.zeros(len(evidence.paths))
    leaders = evidence.leaders(kind, LEADERS)
    passages = [_passage_terms(evidence, file) for file, _ in leaders]
    terms = distinct(np.concatenate([np.zeros(0, np.uint32), *passages]))
    held = np.zeros((len(evidence.paths), len(terms)), dtype=bool)
    for file in evidence.is_source.nonzero()[0].tolist() if len(terms) else ():
        facts = evidence.facts[file]
        known = facts.name_vocabulary if in_names else facts.vocabulary
        if len(known):
            held[file] = known.take(known.searchsorted(terms), mode="clip") == terms
    holders = held.sum(axis=0)
    damping = np.log(evidence.matches.file_terms + 100.0)
    for (_, share), passage in zip(leaders, passages, strict=True):
        columns = terms.searchsorted(passage)
        columns = columns[(holders[columns] > 0) & (holders[columns] <= MAX_HOLDERS)]
        columns = columns[np.argsort(holders[columns], kind="stable")[:MAX_WEIGHED]]
        rarity = np.array([evidence.snapshot.rarity(term) for term in terms[columns].tolist()])
        totals += share * relative(held[:, columns] @ (rarity**2 / holders[columns]) / damping)
    return totals


def _passage_terms(evidence: Evidence, file: int) -> Terms:
    facts = evidence.facts[file]
    chunks = map(facts.chunk, evidence.best_chunks(file, PASSAGES))
    parts = [facts.terms[facts.line_offsets[chunk.start - 1] : facts.line_offsets[chunk.end]] for chunk in chunks]
    return distinct(np.concatenate([facts.terms[:0], *parts]))[:MAX_TERMS]
