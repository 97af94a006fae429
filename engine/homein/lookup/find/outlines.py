"""The plain text that every match of a regex holds. An outline is such a text, with gaps for what is not plain."""

import regex

from homein.index.grams import GAP

MAX_PRODUCT = 32  # of alternatives in a row; a group that would give more counts as a gap
# Only syntax whose meaning is certain. Verbose mode, fuzzy counts, back references and the like match none of it.
_TOKEN = regex.compile(
    r"""(?P<plain>[^\\\[(){|.^$*+?]|\\[^0-9A-Za-z]|\{(?=\s*+(?:["'%{]|\Z)))
      | (?P<blank>\\[ntrf])
      | (?P<gap>[.^$] | \\[AbBdDhsSwWzZR] | \\x[0-9a-fA-F]{2} | \\u[0-9a-fA-F]{4} | \\[pP](?:[CLMNPSZ]|\{[\w=^]+\}))
      | (?P<set>\[\^?+\]?+(?:\[:\^?[a-z]+:\]|\\[^N]|(?!\[:)[^\]\\])*+\])
      | (?P<flags>\(\?[ims]+\))
      | (?P<look>\(\?<?[=!])
      | (?P<open>\((?![?*])|\(\?(?:[ims]*(?:-[ims]+)?:|>|P?<\w+>))
      | (?P<close>\))
      | (?P<bar>\|)
      | (?P<optional>(?:[*?]|\{0+\}|\{0*,[0-9]*\})[?+]?)
      | (?P<repeated>(?:\+|\{[0-9]+(?:,[0-9]*)?\})[?+]?)""",
    regex.VERBOSE,
)
_REPEATS = ("optional", "repeated")


def outlines_of(source: str) -> list[str]:
    """A text with a match holds one of these, in some letter case. `source` is a valid regex."""
    tokens = list(_TOKEN.finditer(source))
    if sum(len(token[0]) for token in tokens) < len(source):
        return [GAP]
    kinds = [token.lastgroup for token in tokens]
    around: list[tuple[str | None, list[str], list[str]]] = []  # each open group, and what stood before it
    finished: list[str] = []
    current = [""]
    for token, kind, following in zip(tokens, kinds, [*kinds[1:], None], strict=False):
        if kind in ("open", "look"):
            around.append((kind, finished, current))
            finished, current = [], [""]
        elif kind == "bar":
            finished, current = finished + current, [""]
        elif kind == "flags" and following in _REPEATS:  # the count is of what stands before the flags
            return [GAP]
        elif kind == "close":
            inner = finished + current
            opener, finished, current = around.pop()
            current = _joined(current, inner if opener == "open" else [GAP], following)
        elif kind not in ("flags", *_REPEATS):
            current = _joined(current, [_character(kind, token[0])], following)
    return list(dict.fromkeys(finished + current))


def _character(kind: str | None, token: str) -> str:
    if kind == "set":
        members = set(token[1:-1].lower())
        return members.pop() if len(members) == 1 and token.isascii() and token[1].isalpha() else GAP  # as in [Ff]
    return token[-1] if kind == "plain" else " " if kind == "blank" else GAP


def _joined(starts: list[str], ends: list[str], following: str | None) -> list[str]:
    if following == "optional" or (len(starts) > 1 and len(ends) > 1 and len(starts) * len(ends) > MAX_PRODUCT):
        ends = [GAP]
    elif following == "repeated":
        ends = [end + GAP for end in ends]
    return [start + end for start in starts for end in ends]
