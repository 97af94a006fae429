"""Masks keys, tokens and passwords in text.

It runs on every indexed byte, so a text is parsed only if a string that could be a secret stands near a telling name.
"""

import hashlib
import re
import threading
from collections.abc import Iterator, Sequence

from cachetools import LRUCache, cached

from homein.syntax.languages import LANGUAGES, language_of
from homein.workspace.secrets.assignments import Assignment, assignments
from homein.workspace.secrets.candidates import has_likely_scalar, likely_literals
from homein.workspace.secrets.code import secrets_in_code
from homein.workspace.secrets.columns import csv_secrets, inserted_secrets, markdown_secrets
from homein.workspace.secrets.commands import command_secrets
from homein.workspace.secrets.documents import secrets_in_document
from homein.workspace.secrets.judging import IN_TESTS, Judge, Span, floor_of
from homein.workspace.secrets.names import mentions_in
from homein.workspace.secrets.shapes import shaped_secrets
from homein.workspace.secrets.values import Strength
from homein.workspace.tables import words

MASK = "[masked]"

_DOCUMENTS = ("yaml", "json")
# A shell's words need no quotes, and SQL's grammar does not know the statements that hold passwords.
_CODE = frozenset(name for name, language in LANGUAGES.items() if language.grammar) - {"bash", "sql"}
_CONFIGURATION = words("""
    yml yaml ini cfg conf cnf config properties env example sample template dist sh bash zsh dockerfile service
    makefile mk bat cmd
""")
_PAGES = words("vue svelte astro html htm")
_SCRIPT = re.compile(r"<script\b[^<>]{0,500}+>(?P<code>(?s:.*?))(?:</script|\Z)")
_FENCE = re.compile(r"^[ \t]*+```(?P<language>[\w+#-]*+).*+\n(?P<code>(?s:.*?))(?:^[ \t]*+```|\Z)", re.MULTILINE)

_RUST_TESTS = re.compile(r"\n#\[cfg\(test\)\]\nmod \w+ \{")
_SOLE_WORD = re.compile(r"\s*+(\S++)\s*+")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


def mask(text: str, path: str = "") -> str:
    """Replace each secret with `MASK`. No line break is added or removed.

    Of the path only the file's name counts, since the index keeps one record for a name and a content.
    """
    name = path.rpartition("/")[2]
    if name.endswith(".rs") and (tests := _RUST_TESTS.search(text)):
        return _masked(text[: tests.start()], name, floor_of(name)) + _masked(text[tests.start() :], name, IN_TESTS)
    return _masked(text, name, floor_of(name))


def _masked(text: str, name: str, floor: Strength) -> str:
    judge = Judge(text, floor)
    flat = text.encode("ascii", "replace")  # One byte a character, so that offsets carry over.
    lowered = flat.lower()
    spans = [*shaped_secrets(judge, flat), *command_secrets(judge, lowered), *inserted_secrets(judge, lowered)]
    spans += _in_format(judge, name)
    for start, end, language in _parts(text, name):
        part = Judge(text[start:end], judge.floor)
        found = _named_secrets(part, lowered[start:end], language, is_configuration=_is_configuration(name, language))
        spans += [(start + first, start + last) for first, last in found]
    pieces = []
    done = 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += [text[done:start], MASK]
        done = max(done, end)
    return "".join([*pieces, text[done:]]) if spans else text


def _is_configuration(name: str, language: str) -> bool:
    lowered = name.lower()
    return language == "bash" or lowered.rpartition(".")[2] in _CONFIGURATION or lowered.startswith((".env", "dockerf"))


def _in_format(judge: Judge, name: str) -> Iterator[Span]:
    """A table's cells, or the one word in a file such as `db_password.txt`."""
    stem = name.removesuffix(".txt")
    if name.lower().endswith((".csv", ".tsv")):
        yield from csv_secrets(judge)
    elif (language := language_of(stem)) == "markdown":
        yield from markdown_secrets(judge)
    elif not language and (word := _SOLE_WORD.fullmatch(judge.text)):
        yield from judge.secrets(stem, word.span(1))


def _parts(text: str, name: str) -> Iterator[tuple[int, int, str]]:
    """The text in pieces, each with its language: a page has scripts, and Markdown has fenced code."""
    language, done = language_of(name, text), 0
    if language == "markdown":
        for fence in _FENCE.finditer(text):
            label = fence["language"].lower()
            yield done, fence.start("code"), ""
            yield *fence.span("code"), label if label in LANGUAGES else language_of("." + label)
            done = fence.end("code")
    elif name.rpartition(".")[2] in _PAGES:
        for script in _SCRIPT.finditer(text):
            yield done, script.start("code"), ""
            yield *script.span("code"), "typescript"
            done = script.end("code")
    yield done, len(text), language


def _named_secrets(judge: Judge, lowered: bytes, language: str, *, is_configuration: bool) -> Sequence[Span]:
    mentions = sorted(set(mentions_in(judge.text, lowered)))
    written = list(assignments(judge, mentions, is_configuration=is_configuration))
    if language in _CODE:
        literals = likely_literals(judge, lowered, mentions)
        return _parsed(judge, language, literals, written) if literals or written else ()
    spans = [each.value for each in written]
    if language in _DOCUMENTS and has_likely_scalar(judge, mentions):
        spans += _parsed(judge, language, [], [])
    return spans


def _key(judge: Judge, language: str, _literals: list[Span], written: list[Assignment]) -> tuple[object, ...]:
    return hashlib.sha256(judge.text.encode(errors="replace")).digest(), judge.floor, language, len(written)


@cached(LRUCache(maxsize=2048), key=_key, lock=threading.Lock())
def _parsed(judge: Judge, language: str, literals: list[Span], written: list[Assignment]) -> tuple[Span, ...]:
    """Remembered, because each call that shows a file masks it again."""
    source = _NOT_ASCII.sub(lambda run: "x" * len(run[0]), judge.text).encode()
    if language in _DOCUMENTS:
        return tuple(set(secrets_in_document(judge, source)))
    return tuple(set(secrets_in_code(judge, source, LANGUAGES[language], literals, written)))
