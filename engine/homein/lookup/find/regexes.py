"""Reads and rewrites the source of a regex."""

import math
from contextlib import suppress

import regex

_TOKEN = regex.compile(
    r"\\[pPN]\{[^}]*\}|\\[pP].|\\x..|\\u....|\\0\d?\d?|\\.|\[\^?+\]?+(?:\[:\^?\w+:\]|\\.|[^\]\\])*+\]|\(\?i\)|.",
    regex.S,
)
_LINE_BREAKS = ("\n", r"\n", r"\r\n", r"\R", r"\x0a", r"\x0A", r"\u000a", r"\u000A", r"\012")
_WITHIN_LINE = {
    r"\A": "(?m:^)",
    r"\z": "(?m:$)",
    r"\Z": "(?m:$)",
    r"\s": r"[^\S\n]",
    r"\W": r"[^\w\n]",
    r"\D": r"[^\d\n]",
}
_DOT_ALL = regex.compile(r"\(\?[a-zA-Z]*s[a-zA-Z-]*[:)]")
_ANY_CHARACTER = regex.compile(r"\[\\([sSwWdD])\\(?!\1)(?i:\1)\]")
_REPEAT = regex.compile(r"(\)|#[^{]*)?\{(\d{1,12})")  # a comment may stand between a group and its count
_COUNT = regex.compile(r"(?<!\\)\{[\d,]+\}")
_PLAIN_RUN = regex.compile(r"(?:[\w =:,'\"/<>#@-](?![*?+]))+", regex.ASCII)
# Flags, comments, verbs, fuzzy counts and long escapes: after these, letters need not stand for themselves.
_HIDES_PLAIN_TEXT = regex.compile(r"\(\?[^:=!<>]|\(\*|\\[\dgLU]|(?<!\\)\{(?![\d,]+\})|\\\\\{")
_WITH_FLAGS = regex.compile(r"/(.+)/([gimsu]+)", regex.S)
# `a | b` and `a |= b` are code, and so are brackets, stars and dots on their own.
_LOOKS_LIKE_ONE = regex.compile(r"\S\||\|[^\s=>]|\\[bdnsSwW.()\[\]{}$*]|\.[*+]|^\^|\w\$$|\(\?|\[\^|\[\w-\w|\][*+]")


def unrolled_size(source: str) -> int:
    """An upper bound: it takes every repeated group to hold all the rest."""
    repeats = [(bool(group), int(count)) for group, count in _REPEAT.findall(regex.sub(r"\s", "", source))]
    atoms = len(source) + sum(count for is_group, count in repeats if not is_group)
    return atoms * math.prod(max(count, 1) for is_group, count in repeats if is_group)


def has_line_break(source: str) -> bool:
    """Whether it asks for one. `[^\\n]` does not."""
    return any(
        part in _LINE_BREAKS
        for token in _TOKEN.findall(source)
        if not token.startswith("[^")
        for part in (_TOKEN.findall(token[1:]) if token.startswith("[") else [token])
    )


def means_to_cross_lines(source: str) -> bool:
    """Whether it has what other tools take for any character, a line break too."""
    return bool(_DOT_ALL.search(source) or _ANY_CHARACTER.search(source))


def has_grep_word_edges(source: str) -> bool:
    return not {r"\<", r"\>"}.isdisjoint(_TOKEN.findall(source))


def within_line(source: str) -> str:
    """A regex that finds in a whole text what `source` finds in its lines, since nothing in it takes a line break."""
    dot = r"[^\n]" if _DOT_ALL.search(source) else "."
    return "".join(dot if token == "." else _without_line_break(token) for token in _TOKEN.findall(source))


def _without_line_break(token: str) -> str:
    if token in _WITHIN_LINE:
        return _WITHIN_LINE[token]
    if token.startswith("[^"):
        return r"[^\n" + ("\\" if token[2] in "]-" else "") + token[2:]
    with suppress(regex.error, OverflowError):  # a backreference, or a fault that the whole regex reports
        if token[0] in "[\\" and regex.fullmatch(token, "\n"):
            return rf"(?:(?!\n){token})"
    return token


def without_leading_repeats(source: str) -> str:
    """`x*y` is in the same lines as `y`, and `x+y` as `xy`. They would be tried from each `x` of a long line."""
    tokens, kept, depth, is_first = _TOKEN.findall(source), [], 0, True
    while tokens:
        token = tokens.pop(0)
        is_atom = token == "." or token.startswith(("[", *(f"\\{name}" for name in "wSdp")))
        if is_first and is_atom and tokens[:1] in (["*"], ["+"]) and tokens[1:2] != ["+"]:
            is_optional = tokens[0] == "*"
            del tokens[: 2 if tokens[1:2] == ["?"] else 1]
            if is_optional:
                continue
        kept.append(token)
        depth += (token == "(") - (token == ")")
        is_first = (token == "|" and not depth) or (is_first and token == "(?i)")
    return "".join(kept)


def needles(source: str) -> list[str]:
    """Every match holds one of these texts: the longest plain run of each alternative, which may be empty."""
    if _HIDES_PLAIN_TEXT.search(source):
        return [""]
    outline, depth = "", 0
    for token in _TOKEN.findall(_COUNT.sub("*", source)):
        depth += (token == "(") - (token == ")")
        outline += token if len(token) == 1 and not depth else "."
    return [max(_PLAIN_RUN.findall(part), key=len, default="") for part in outline.split("|")]


def readings_of(literal: str) -> list[str]:
    """The regexes that a text may have been meant as, between slashes and the likeliest first."""
    if flagged := _WITH_FLAGS.fullmatch(literal):
        return [f"/{flagged[1]}/{'i' if 'i' in flagged[2] else ''}"]
    if not _LOOKS_LIKE_ONE.search(literal):
        return []
    source = literal.replace(r"\|", "|")  # as grep writes it
    names = "|".join(regex.escape(part, literal_spaces=True) for part in source.split("|"))
    return [f"/{source}/", f"/{names}/"] if "|" in source else [f"/{source}/"]
