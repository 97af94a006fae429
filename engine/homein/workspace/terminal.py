"""Text from a project, made harmless for a one-line rendering."""

import re

# Controls but the tab, line and paragraph separators, bidirectional overrides, surrogates, and invisible tags.
_HARMFUL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\U000e0000-\U000e007f]")


def printable(text: str) -> str:
    """Spell out, as a backslash escape, each character that could break a line, steer a terminal or hide text."""
    if text.isprintable():
        return text
    return _HARMFUL.sub(lambda match: match[0].encode("unicode_escape").decode("ascii"), text)
