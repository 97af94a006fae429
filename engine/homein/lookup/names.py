"""A symbol as it is typed, and the definitions or keys of one file that it means."""

import re

from homein.index.contents import Document
from homein.syntax import Definition

_OPERATOR = r"(?:\(\)|\[\]=?|[-+*/%^&|~!=<>]{1,3})"
_WORD = r"[\w$]+(?:-[\w$]+)*"
_SYMBOL = re.compile(rf"{_WORD}(?:(?:\.|::|#|:|->){_WORD})*(?:[?!=]|(?<=operator) ?{_OPERATOR}|[#.](?!\*){_OPERATOR})?")


def is_symbol(typed: str) -> bool:
    return bool(_SYMBOL.fullmatch(typed.strip().removesuffix("()")))


def dotted(symbol: str) -> str:
    """With dots between its parts, whatever the language puts there."""
    bare = re.sub(r"(?<!operator)\(\)$|(?<=operator) (?=\W)", "", symbol.strip())
    return re.sub(r"::|#|:|->(?=[\w$])", ".", bare)


def spellings(name: str) -> set[str]:
    """What a file holds if it defines a name: an accessor may be made from a field, and an operator has spaces."""
    if accessor := re.fullmatch(r"(?:get|set|is)([A-Z])(\w+)", name):
        return {name, accessor[1].lower() + accessor[2]}
    return {re.sub(r"^operator(?=\W)", "", name)}


def definitions_named(document: Document, symbol: str) -> list[Definition]:
    """The definitions that a plain or qualified name means, in its own letter case if there are any."""
    if document.keys:
        return _keys_named(document.keys, symbol)
    wanted = "." + dotted(symbol)
    module = "." + re.sub(r"(?:/(?:__init__|index|mod))?\.\w+$", "", document.path).replace("/", ".")
    definitions = document.facts.definitions
    for fold in (str, str.lower):
        found = [
            item
            for item in definitions
            if item.name == symbol or fold(f"{module}.{item.qualified}").endswith(fold(wanted))
        ]
        if found:
            return [item for item in found if item.kind != "declaration"] or found
    # A companion object or a named extension holds members that it does not qualify.
    scope, _, name = wanted.rpartition(".")
    holders = [item for item in definitions if item.kind == "module" and f".{item.qualified}".endswith(scope or " ")]
    return [item for item in definitions if item.name == name and any(h.start <= item.line <= h.end for h in holders)]


def _keys_named(keys: list[Definition], path: str) -> list[Definition]:
    """A whole path, else the end of one, else a table that TOML only implies, as `tool` in `[tool.ruff]`."""
    found = [key for key in keys if key.qualified == path] or [
        key for key in keys if f".{key.qualified}".endswith(f".{path}")
    ]
    if not found:
        for key in keys:
            if key.qualified.startswith(f"{path}.") and not (found and key.line <= found[-1].end):
                found.append(key)
    return found
