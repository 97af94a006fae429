"""Reads a project's manifests. One that is broken is empty, and a value of the wrong type is absent."""

import configparser
import tomllib
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from homein.index.contents import content_key
from homein.workspace import Root, Unreadable, decode, jsonc, read_bytes


@dataclass(frozen=True)
class Value:
    """A parsed manifest or a part of one, which answers for any shape that is asked of it."""

    raw: object = None

    def __bool__(self) -> bool:
        return self.raw is not None

    def at(self, *keys: str) -> "Value":
        raw = self.raw
        for key in keys:
            raw = raw.get(key) if isinstance(raw, dict) else None
        return Value(raw)

    @property
    def text(self) -> str:
        return self.raw if isinstance(self.raw, str) else ""

    @property
    def members(self) -> dict[str, "Value"]:
        return {key: Value(raw) for key, raw in self.raw.items()} if isinstance(self.raw, dict) else {}

    def elements(self) -> Iterator["Value"]:
        """Those of a list, or else the value itself: most manifests allow one in place of a list."""
        return map(Value, self.raw if isinstance(self.raw, list) else [self.raw])

    @property
    def texts(self) -> list[str]:
        return [element.raw for element in self.elements() if isinstance(element.raw, str)]


class Manifests:
    """Reads only the indexed paths that it is given, so never a secret or an ignored file, and each of them once."""

    def __init__(self, root: Root, paths: Collection[str]) -> None:
        self._root = root
        self._paths = paths
        self._keys: dict[str, str] = {}
        self._parsed: dict[str, Value] = {}

    def content_keys(self) -> dict[str, str]:
        """Of the files as they were read."""
        return self._keys.copy()

    def text(self, path: str) -> str:
        """It is not masked: it may choose among the project's paths, and must never be shown."""
        if path not in self._paths:
            return ""
        try:
            data = read_bytes(self._root, path)
        except Unreadable:
            self._keys[path] = ""
            return ""
        self._keys.setdefault(path, content_key(path, data))
        return decode(data) or ""

    def parsed(self, path: str) -> Value:
        if path not in self._paths:
            return Value()
        if path not in self._parsed:
            parse = _PARSERS.get(path.rpartition(".")[2], jsonc.loads)
            try:
                self._parsed[path] = Value(parse(self.text(path)))
            except (ValueError, RecursionError, configparser.Error):
                self._parsed[path] = Value()
        return self._parsed[path]


def _ini(text: str) -> object:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    parser.read_string(text)
    return {name: dict(section) for name, section in parser.items()}


def _yaml(text: str) -> object:
    import yaml  # Only Dart projects need it.

    try:
        return yaml.load(text, yaml.BaseLoader)  # It makes nothing but strings, lists and dictionaries.
    except yaml.YAMLError as error:
        raise ValueError("it is not YAML") from error


_PARSERS: dict[str, Callable[[str], object]] = {"toml": tomllib.loads, "cfg": _ini, "ini": _ini, "yaml": _yaml}
