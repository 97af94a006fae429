"""What an import turns out to mean."""

from typing import NamedTuple


class Resolution(NamedTuple):
    """An import with no paths that is not foreign may still mean a project file, by a rule that is not known here."""

    paths: tuple[str, ...]
    missing: tuple[str, ...] = ()  # if it surely means a project file and there is none: where that would lie
    is_foreign: bool = False  # it surely means something outside the project


UNKNOWN = Resolution(())
FOREIGN = Resolution((), is_foreign=True)
