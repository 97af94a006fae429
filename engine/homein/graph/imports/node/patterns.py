"""The keys with one `*` that `paths`, `exports` and `imports` have in common."""

from collections.abc import Collection


def best_match(patterns: Collection[str], specifier: str) -> tuple[str, str] | None:
    """The exact key, or else the one with the longest start, and what its `*` stands for."""
    if specifier in patterns:
        return specifier, ""
    matches = []
    for pattern in patterns:
        start, star, end = pattern.partition("*")
        if star and specifier.startswith(start) and specifier[len(start) :].endswith(end):
            matches.append((len(start), len(end), pattern, specifier[len(start) :].removesuffix(end)))
    return max(matches)[2:] if matches else None
