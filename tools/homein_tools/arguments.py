"""A tool's arguments, declared once: the schema that hosts see, and the repair of what they really send."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from homein.errors import HomeinError

Type = Literal["string", "strings", "integer", "boolean"]

# Gemini CLI adds this to every tool's schema for its own scheduler, and then passes it on.
_HOSTS_OWN = {"wait_for_previous"}


@dataclass(frozen=True)
class Argument:
    name: str
    type: Type
    description: str
    choices: Sequence[str] = ()

    @property
    def schema(self) -> dict[str, Any]:
        kind = {"type": "array", "items": {"type": "string"}} if self.type == "strings" else {"type": self.type}
        return {**kind, **({"enum": list(self.choices)} if self.choices else {}), "description": self.description}

    def repair(self, value: object) -> object:
        """Hosts send numbers and lists as strings, one string for a list of one, and the other way round."""
        repairs = {"string": _one_string, "strings": _strings, "integer": _integer, "boolean": _boolean}
        repaired = repairs[self.type](value)
        if repaired is None:
            wanted = {"strings": "a list of strings", "integer": "a whole number", "boolean": "true or false"}
            raise HomeinError(f"`{self.name}` must be {wanted.get(self.type, 'a string')}, not {repr(value)[:60]}.")
        if self.choices and (repaired := str(repaired).strip().lower()) not in self.choices:
            raise HomeinError(f"`{self.name}` must be one of {', '.join(self.choices)}, not {repr(value)[:60]}.")
        return repaired


@dataclass(frozen=True)
class ToolSpec:
    name: str
    title: str
    description: str
    arguments: Sequence[Argument]

    @property
    def input_schema(self) -> dict[str, Any]:
        return {"type": "object", "properties": {argument.name: argument.schema for argument in self.arguments}}

    def parse(self, given: Mapping[str, object]) -> dict[str, Any]:
        """The arguments that are present, repaired. An unknown name is an error: dropping it would change the call."""
        known = {argument.name: argument for argument in self.arguments}
        given = {name: value for name, value in given.items() if name not in _HOSTS_OWN}
        for name in given.keys() - known.keys():
            from rapidfuzz import fuzz, process

            nearest = process.extractOne(name[:100].lower(), list(known), scorer=fuzz.WRatio)
            raise HomeinError(
                f"{self.name} has no argument `{name[:60]}`. Did you mean `{nearest[0] if nearest else ''}`? "
                f"Its arguments: {', '.join(known)}."
            )
        return {name: known[name].repair(value) for name, value in given.items() if value not in (None, "", [])}


def _one_string(value: object) -> str | None:
    return _string(value[0] if isinstance(value, list | tuple) and len(value) == 1 else value)


def _string(value: object) -> str | None:
    return str(value) if isinstance(value, str | int | float) and not isinstance(value, bool) else None


def _strings(value: object) -> list[str] | None:
    if isinstance(value, str) and value.lstrip().startswith(('["', "[]", '[ "', "[\n")):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return [str(value)]
    items = [_string(item) for item in (value if isinstance(value, list | tuple) else [value]) if item is not None]
    return None if None in items else [item for item in items if item]


def _integer(value: object) -> int | None:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    try:
        number = float(str(value).replace(",", ""))
    except ValueError:
        return None
    return None if math.isnan(number) else int(max(-1e15, min(1e15, number)))


def _boolean(value: object) -> bool | None:
    return {"true": True, "1": True, "false": False, "0": False}.get(str(value).strip().lower())
