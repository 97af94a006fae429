"""The short text that stands for a chunk: its file, its name, and its first words, with identifiers spelled out."""

import re

from homein.index.contents import Document
from homein.index.snapshot import stem_of
from homein.index.terms import parts_of

FORMAT = 1  # raise it when the text changes
PASSAGE_WORDS = 56  # the cost of a passage grows with its length, and a chunk's head says what it is for
MIN_WORDS = 3
_WORD = re.compile(r"[^\W\d_][^\W_]{0,60}")
_MARKUP = re.compile(r"</?(?:summary|param|typeparam|returns|remarks|see|para|c)\b[^<>]{0,80}>|@\w+|https?://\S+")
_LICENCE = re.compile(r"copyright|licen[cs]e|\(c\)", re.I)
# Syntax that says nothing about what the code is for.
_SYNTAX = frozenset(
    """abstract async auto bool const constexpr def elif else end export extern false final fn func function impl
    inline int internal let local mut nil none null override private protected pub public readonly return sealed self
    static str template this true typename var virtual void""".split()  # noqa: SIM905
)


def passages_of(document: Document) -> dict[int, str]:
    """By chunk number. Imports, licence headers and scraps have none."""
    texts = {at: passage(document, at) for at in range(len(document.facts.chunk_rows))}
    return {at: text for at, text in texts.items() if text}


def passage(document: Document, at: int) -> str:
    facts = document.facts
    chunk = facts.chunk(at)
    if chunk.kind == "imports":
        return ""
    lines = document.lines[chunk.start - 1 : chunk.end]
    owner = facts.definitions[chunk.owner] if chunk.owner >= 0 else None
    flagged = list(zip(facts.comment_lines[chunk.start - 1 : chunk.end].tolist(), lines, strict=False))
    comments = "\n".join(line for is_comment, line in flagged if is_comment)
    code = "\n".join(line for is_comment, line in flagged if not is_comment)
    if not owner and at < 2 and _LICENCE.search(comments):
        comments = ""
    # Comments are closest to how a person asks. A word of the code counts once, so that a passage holds more of it.
    prose = _words(_MARKUP.sub(" ", comments[:4_000]))
    names = [word for word in dict.fromkeys(_words(code[:4_000])) if word not in _SYNTAX and len(word) > 1]
    body = prose[: max(PASSAGE_WORDS - len(names), 3 * PASSAGE_WORDS // 4)] + names
    if len(body) < MIN_WORDS and not owner:
        return ""
    folder = document.path.rpartition("/")[0].rpartition("/")[2]
    heading = dict.fromkeys(_words(f"{folder} {stem_of(document.path)} {owner.qualified if owner else ''}"))
    return f"{' '.join(heading)}: {' '.join(body[:PASSAGE_WORDS])}"


def spelled_out(text: str) -> str:
    """A query in the manner of the passages: `retryCount` reads retry count."""
    return _WORD.sub(lambda word: " ".join(parts_of(word[0])), text).replace("_", " ")


def _words(text: str) -> list[str]:
    return [part for word in _WORD.findall(text) for part in parts_of(word)]
