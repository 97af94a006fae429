"""A pattern of `find` as it is typed, and the lines of a text that it matches."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property

import regex

from homein.errors import HomeinError
from homein.index.grams import fold, words_in
from homein.lookup.find import regexes
from homein.lookup.find.outlines import outlines_of
from homein.workspace import MASK, Sieve

REGEX_SECONDS = 2.0  # for one match, and twice that for one file
MAX_UNROLLED = 100_000  # the regex module unrolls counted repeats, at about 300 bytes a step
LONG_LINE = 1_000
Span = tuple[int, int]
_EMPTY = regex.compile("")
_SLASHED = regex.compile(r"/(.+)/(i?)", regex.S)


class TooSlowError(HomeinError):
    def __init__(self, written: str) -> None:
        super().__init__(f"Searching for {written[:80]} takes too long. Simplify it, or narrow it with `patterns`.")


class Pattern:
    """A literal, or a regex between slashes with an optional `i`. Only one with a line break matches across lines."""

    def __init__(self, written: str) -> None:
        self.written = written
        slashed = _SLASHED.fullmatch(written)
        self.literal = "" if slashed else written.replace("\r\n", "\n")
        self.source = slashed[1] if slashed else ""
        self.crosses_lines = "\n" in self.literal or regexes.has_line_break(self.source)
        # A mask in a literal stands for other bytes on disk.
        self.sieve = Sieve([max(self.literal.split(MASK), key=len)], bool(slashed and slashed[2]))
        if slashed:
            needles = (needle.lower() if slashed[2] else needle for needle in regexes.needles(self.source))
            self.sieve = self.sieve._replace(needles=["" if needle in MASK else needle for needle in needles])
        if regexes.unrolled_size(self.source) > MAX_UNROLLED:
            raise HomeinError(f"The regex {written[:80]} has repeat counts that are too large. Use + or * instead.")
        flags = regex.M | (regex.I if self.sieve.ignores_case else 0)
        whole = self.source if self.crosses_lines else regexes.within_line(self.source)
        try:
            # The source comes first, so that an error's position is one in what was typed.
            _, self._whole, self._quick = (
                regex.compile(each, flags, cache_pattern=False) if each else _EMPTY
                for each in (self.source, whole, regexes.without_leading_repeats(whole))
            )
        except (regex.error, RecursionError, OverflowError) as error:
            raise HomeinError(
                f"{written[:80]} is not a valid regex: {error}. Without the slashes it is a literal."
            ) from None
        if self._whole.flags & regex.REVERSE:  # it would give each file's last hit only
            raise HomeinError(f"The regex {written[:80]} searches backwards. Leave out the flag r.")

    @property
    def as_regex(self) -> "Pattern | None":
        """For a literal that looks like a regex. One that matches every line was not meant so."""
        for reading in regexes.readings_of(self.literal):
            with suppress(HomeinError):
                if not (pattern := Pattern(reading)).span_in("") and not pattern.span_in("\ue000"):
                    return pattern
        return None

    @property
    def as_literal(self) -> str:
        """How to ask for the text of a regex as it was typed, slashes and all."""
        return f"/{regex.escape(self.written, literal_spaces=True)}/"

    @cached_property
    def outlines(self) -> list[str]:
        """A text with a match holds one of these, but for their gaps and letter case."""
        return outlines_of(self.source) if self.source else [self.literal]

    @property
    def words(self) -> list[str]:
        return regex.findall(r"[\w$]+[?!]?", self.literal) or regex.findall(r"\w+", regex.sub(r"\\.", " ", self.source))

    def may_match(self, text: str) -> bool:
        """False only if a decoded text cannot match."""
        if self.sieve.ignores_case:
            if not text.isascii():
                return True
            text = text.lower()
        return any(needle in text for needle in self.sieve.needles)

    def has_words_in(self, text: str) -> bool:
        """Likewise, by the words of its outlines."""
        if not all(self.outline_words):
            return True
        folded = fold(text)
        return any(all(word in folded for word in words) for words in self.outline_words)

    @cached_property
    def outline_words(self) -> list[list[bytes]]:
        return list(map(words_in, self.outlines))

    def span_in(self, line: str) -> Span | None:
        with self._in_time():
            return self._search(self._whole if len(line) < LONG_LINE else self._quick, line, 0)

    def lines_in(self, text: str, most: float = math.inf) -> list[int]:
        """Each line that a match touches, until there are `most`. Raises `TooSlowError`."""
        # The sieve and the sketches saw the secrets. If they chose where a regex is slow, that would tell them.
        if self.source and ((MASK in text and not self.may_match(text)) or not self.has_words_in(text)):
            return []
        lines: list[int] = []
        at, counted, line, size = 0, 0, 1, len(text)
        expression = self._whole if self.crosses_lines else self._quick
        # Time on the clock is cheap to ask for, and only the thread's own time is the regex's fault.
        by_clock, by_thread = time.monotonic() + 2 * REGEX_SECONDS, time.thread_time() + 2 * REGEX_SECONDS
        with self._in_time():
            while at < size and len(lines) < most and (span := self._search(expression, text, at)):
                start, end = span
                if start == size and text.endswith("\n"):
                    break
                line, counted = line + text.count("\n", counted, start), start
                if self.crosses_lines:
                    at = max(end, start + 1)
                    lines += range(line + (lines[-1:] == [line]), line + text.count("\n", start, at - 1) + 1)
                else:
                    at = text.find("\n", start) + 1 or size
                    lines.append(line)
                if self.source and time.monotonic() > by_clock and time.thread_time() > by_thread:
                    raise TimeoutError
        return lines

    def _search(self, expression: regex.Pattern[str], text: str, start: int) -> Span | None:
        if self.literal:
            at = text.find(self.literal, start)
            return (at, at + len(self.literal)) if at >= 0 else None
        found = expression.search(text, start, timeout=REGEX_SECONDS)
        return found.span() if found else None

    @contextmanager
    def _in_time(self) -> Iterator[None]:
        try:
            yield
        except (TimeoutError, MemoryError):
            raise TooSlowError(self.written) from None
