"""The files that a filter lets through."""

from collections.abc import Callable, Collection, Iterator
from functools import cached_property


class Allowed(Collection[str]):
    """They are listed only for a caller that asks for all, since that takes a test of every path of the project."""

    def __init__(self, paths: Collection[str], allows: Callable[[str], bool]) -> None:
        self._paths = paths
        self._allows = allows

    def __contains__(self, path: object) -> bool:
        return isinstance(path, str) and path in self._paths and self._allows(path)

    def __iter__(self) -> Iterator[str]:
        return iter(self._listed)

    def __len__(self) -> int:
        return len(self._listed)

    @cached_property
    def _listed(self) -> list[str]:
        return list(filter(self._allows, self._paths))
