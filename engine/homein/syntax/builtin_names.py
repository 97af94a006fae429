"""Names that belong to a language or its standard library, from builtin_names.toml."""

import tomllib
from functools import cache
from pathlib import Path

from homein.syntax.languages import LANGUAGES


@cache
def _tables() -> dict[str, dict[str, frozenset[str]]]:
    data = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    tables: dict[str, dict[str, frozenset[str]]] = {"names": {}, "modules": {}}
    for language in LANGUAGES.values():
        for key, words in data.get(language.family or language.name, {}).items():
            tables[key][language.name] = frozenset(words.split())
    return tables


def is_builtin(language: str, name: str) -> bool:
    """Whether a use of the name most likely means the language's own function, method or type."""
    return name in _tables()["names"].get(language, ())


def is_standard_module(language: str, name: str) -> bool:
    """Whether an import that begins with this component means the standard library."""
    return name in _tables()["modules"].get(language, ())
