"""Imports of a file along a search path that no manifest states: `#include`, `require` and `source`."""

import re
from posixpath import normpath

from homein.graph.imports.file_tree import FileTree, below, folder_before, folder_of, nearest
from homein.graph.imports.resolution import FOREIGN, UNKNOWN, Resolution, found, missing
from homein.syntax.builtin_names import is_standard_module
from homein.syntax.languages import Language

_SHELL_EXPANSION = re.compile(r".*(?:^|[)}]|\$\w+)/")
_LOAD_PATH = ("", "lib", "lua", "src", "test", "spec")


class SearchPathImports:
    def __init__(self, tree: FileTree) -> None:
        self._tree = tree

    def include(self, importer: str, module: str, names: tuple[str, ...], language: Language) -> Resolution:
        name = module.strip("<>")
        is_quoted, beside = name == module, below(folder_of(importer), name)
        if is_quoted and beside in self._tree.files:
            return found([beside])
        candidates = self._tree.files_ending(normpath(name).replace("../", ""))
        if not is_quoted and "/" not in name:
            if is_standard_module("cpp", name.removesuffix(".h")):
                return FOREIGN
            candidates = [path for path in candidates if path.endswith((".h", ".hpp"))]
        if candidates:
            return found([nearest(candidates, importer)])
        if name.startswith(("./", "../")):
            return missing(beside)
        # A build may gather headers in a folder of its own, as a framework does.
        return UNKNOWN if is_quoted or self._tree.files_ending(name.rpartition("/")[2]) else FOREIGN

    def require(self, importer: str, module: str, names: tuple[str, ...], language: Language) -> Resolution:
        tree, suffixes = self._tree, language.import_suffixes.split()
        expansion = _SHELL_EXPANSION.match(module)
        name = module[expansion.end() :] if expansion else module
        if name.startswith(("./", "../")) or not suffixes:
            stem = below(folder_of(importer), name)
            if path := tree.first(stem, [*suffixes, ""]):
                return found([path])
            if suffixes:
                return missing(stem, suffixes)
        tail = normpath(name.replace(language.import_separator, "/"))
        for suffix in suffixes or [""]:
            candidates = tree.files_ending(tail + suffix)
            if "/" not in tail:  # `require "json"` does not mean lib/app/json.rb
                candidates = [path for path in candidates if expansion or folder_before(path, tail) in _LOAD_PATH]
            if candidates:
                return found([nearest(candidates, importer)])
        return FOREIGN if suffixes and not tree.has_name(tail.partition("/")[0].partition(".")[0]) else UNKNOWN
