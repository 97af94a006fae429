"""Which project files an import means, judged from paths alone."""

import re
import sys
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from posixpath import normpath
from typing import NamedTuple

from homein.graph.imports.file_tree import FileTree, ancestors, folder_of, join, nearest
from homein.graph.imports.resolution import FOREIGN, UNKNOWN, Resolution
from homein.syntax.builtin_names import is_standard_module
from homein.syntax.languages import LANGUAGES, Language, language_of

# What a build writes, or an index leaves out, may be missing from the paths although the import works.
_MAY_BE_UNLISTED = re.compile(
    r"(?:^|/)(?:dist|build|out|target|vendor|node_modules|gen|pkg|_\w*|[.+$]\w[^/]*)(?:/|$)"
    r"|generated|version|_pb2?\b|\.(?:gen|min)\b|config|settings|secret|credential"
)
_SCRIPT_EXTENSION = re.compile(r"\.[cm]?[jt]sx?$")
_ROOT_ALIAS = re.compile(r"[@~#]/|\$(?=lib\b)|(?=src/)")
_WORD_BOUNDARY = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_SHELL_EXPANSION = re.compile(r".*(?:^|[)}]|\$\w+)/")
_CRATE_ROOTS = ("/lib.rs", "/main.rs")
_CRATE_FOLDERS = frozenset(("tests", "examples", "benches", "bin"))


class Import(NamedTuple):
    module: str
    names: tuple[str, ...]


def _found(paths: Iterable[str]) -> Resolution:
    return Resolution(tuple(dict.fromkeys(path for path in paths if path)))


def _missing(stem: str) -> Resolution:
    return UNKNOWN if stem.startswith("..") or _MAY_BE_UNLISTED.search(stem) else Resolution((), (stem,))


def _relative(importer: str, path: str) -> str:
    target = normpath(join(folder_of(importer), path))
    return "" if target == "." else target


class ImportResolver:
    """Resolves imports among the relative, `/`-separated paths of one project."""

    def __init__(self, paths: Collection[str]) -> None:
        self._tree = FileTree(paths)
        self._roots: dict[tuple[str, str], list[str]] = {}
        self._styles: dict[str, Callable[[str, Import, Language], Resolution]] = {
            "python": self._python,
            "node": self._node,
            "go": self._go,
            "rust": self._rust,
            "include": self._include,
            "namespace": self._namespace,
            "load_path": self._load_path,
        }

    def resolve(self, importer: str, module: str, names: tuple[str, ...]) -> Resolution:
        imported = Import(module, names)
        language = LANGUAGES.get(language_of(importer))
        if language is None:
            return self._from_script(importer, imported)
        if not language.imports or not imported.module:
            return UNKNOWN
        paths, stems, is_foreign = self._styles[language.imports](importer, imported, language)
        missing = tuple(stem + suffix for stem in stems for suffix in ("", *language.import_suffixes.split()))
        return Resolution(tuple(path for path in paths if path != importer), missing, is_foreign)

    def _from_script(self, importer: str, imported: Import) -> Resolution:
        """The path of a script without an extension does not tell its language."""
        for name in ("python", "ruby", "javascript", "bash"):
            language = LANGUAGES[name]
            if paths := self._styles[language.imports](importer, imported, language).paths:
                return Resolution(paths)
        return UNKNOWN

    def _python(self, importer: str, imported: Import, language: Language) -> Resolution:
        tree, suffixes = self._tree, language.import_suffixes.split()
        dotted = imported.module.lstrip(".")
        dots, tail = len(imported.module) - len(dotted), dotted.replace(".", "/")
        if dots:
            stems = [_relative(importer, "../" * (dots - 1) + tail)]
        elif dotted.partition(".")[0] in sys.stdlib_module_names:
            return FOREIGN
        else:
            stems = [
                join(root, tail) for root in self._python_roots_of(importer.rpartition("/")[0], tail.partition("/")[0])
            ]
        for stem in stems:
            submodules = [tree.first(join(stem, name), suffixes) for name in imported.names]
            if (found := _found([*submodules, tree.first(stem, suffixes)])).paths:
                return found
        if not stems or stems[0] in tree.folders or tree.first(stems[0], (".c", ".cpp", ".pyx.in", ".pyx.tp")):
            return UNKNOWN
        is_ours = dots or any(join(folder, "__init__.py") in tree.files for folder in ancestors(stems[0]) if folder)
        # An absolute import from outside a package may mean an installed one of the same name.
        top = stems[0].removesuffix(tail) + tail.partition("/")[0] + "/"
        return _missing(stems[0]) if dots or (is_ours and importer.startswith(top)) else UNKNOWN

    def _python_roots_of(self, folder: str, top: str) -> list[str]:
        """The answer is the same for every file of a folder."""
        if (folder, top) not in self._roots:
            self._roots[folder, top] = self._python_roots(join(folder, "_.py"), top)
        return self._roots[folder, top]

    def _python_roots(self, importer: str, top: str) -> list[str]:
        """The folders that may be on the module search path and hold the package or module `top`."""
        tree = self._tree
        roots = [
            root
            for folder in ancestors(importer)
            if not folder or f"{folder}/__init__.py" not in tree.files or folder_of(folder) == ""
            for root in (folder, join(folder, "src"), join(folder, "lib"))
        ]
        roots.sort(key=lambda root: join(root, "__init__.py") in tree.files)
        packages = {folder_of(folder_of(path)) for path in tree.files_ending(f"{top}/__init__.py")}
        packages = {root for root in packages if join(root, "__init__.py") not in tree.files}
        if packages:
            roots.append(nearest([root + "/" for root in packages], importer)[:-1])
        holding = [root for root in roots if tree.first(join(root, top), (".py", ".pyx", "/__init__.py"))]
        return holding or ["", "src"]  # a namespace package has no __init__.py

    def _node(self, importer: str, imported: Import, language: Language) -> Resolution:
        module, suffixes = imported.module.partition("?")[0], language.import_suffixes.split()
        if importer.endswith((".js", ".jsx")):
            suffixes.insert(0, ".js")
        if module.startswith("."):
            stem = _relative(importer, module)
            if path := self._node_file(stem, suffixes) or self._node_package(stem, suffixes):
                return _found([path])
            is_script = _SCRIPT_EXTENSION.search(stem) or "." not in stem.rpartition("/")[2]
            # A folder's entry point is named in its package.json, and a sibling of src/ is often built from it.
            is_known = stem in self._tree.folders or folder_of(stem) not in self._tree.folders
            return _missing(stem) if is_script and not is_known else UNKNOWN
        if alias := _ROOT_ALIAS.match(module):
            tail = module[alias.end() :]
            stems = (join(root, tail) for folder in ancestors(importer) for root in (join(folder, "src"), folder))
            return _found([next(filter(None, (self._node_file(stem, suffixes) for stem in stems)), "")])
        name, _, tail = (module.partition("/")[2] if module.startswith("@") else module).partition("/")
        if is_standard_module("javascript", module.partition("/")[0]):
            return FOREIGN
        for manifest in self._tree.files_ending(f"packages/{name}/package.json"):
            package = folder_of(manifest)
            for stem in (join(f"{package}/src", tail), join(package, tail)):
                if path := self._node_file(stem, suffixes):
                    return _found([path])
        return UNKNOWN

    def _node_file(self, stem: str, suffixes: list[str]) -> str:
        tree = self._tree
        return (
            tree.first(stem, ("",))
            or tree.first(_SCRIPT_EXTENSION.sub("", stem), suffixes)
            or tree.first(f"{stem}/index", suffixes)
        )

    def _node_package(self, folder: str, suffixes: list[str]) -> str:
        if join(folder, "package.json") not in self._tree.files:
            return ""
        return self._node_file(join(folder, "src"), suffixes) or self._node_file(join(folder, "lib"), suffixes)

    def _go(self, importer: str, imported: Import, language: Language) -> Resolution:
        parts = imported.module.split("/")
        if is_standard_module("go", parts[0]):
            return FOREIGN
        modules = [folder for folder in ancestors(importer) if join(folder, "go.mod") in self._tree.files]
        # The module's own name is the first one to four components: github.com/owner/name/v2.
        shortest = 3 if parts[0] in ("github.com", "gitlab.com", "bitbucket.org", "golang.org") else 1
        for skipped in range(shortest, min(len(parts), shortest + 3)):
            for root in (*modules, ""):
                if files := self._go_files(join(root, "/".join(parts[skipped:]))):
                    return _found(files)
        # By convention a module's top package has a file named after it.
        name = parts[-2] if len(parts) > 1 and re.fullmatch(r"v\d+", parts[-1]) else parts[-1]
        for root in (*modules, "") if len(parts) <= shortest + 1 else ():
            if join(root, f"{name}.go") in self._tree.files and (folder_of(importer) != root or "_test." in importer):
                return _found(self._go_files(root))
        return UNKNOWN

    def _go_files(self, folder: str) -> list[str]:
        return [path for path in self._tree.files_in(folder, (".go",)) if not path.endswith("_test.go")]

    @cached_property
    def _crates(self) -> dict[str, str]:
        """The source folder of each library crate, by the name of its own folder."""
        sources = sorted(map(folder_of, self._tree.files_ending("src/lib.rs")), key=len, reverse=True)
        return {folder_of(source).rpartition("/")[2].replace("-", "_"): source for source in sources}

    def _rust(self, importer: str, imported: Import, language: Language) -> Resolution:
        tree, suffixes = self._tree, language.import_suffixes.split()
        parts = imported.module.split("::")
        folder = folder_of(importer)
        is_target = folder.rpartition("/")[2] in _CRATE_FOLDERS and not tree.first(folder, suffixes)
        owns_folder = is_target or f"/{importer}".endswith((*_CRATE_ROOTS, "/mod.rs", "/build.rs"))
        base = folder if owns_folder else importer.removesuffix(".rs")
        if parts[0] == "crate":
            base = next((above for above in ancestors(importer) if tree.first(above, _CRATE_ROOTS)), folder)
            parts.pop(0)
        elif parts[0] in ("self", "super"):
            while parts and parts[0] in ("self", "super"):
                base = folder_of(base) if parts.pop(0) == "super" else base
        elif not tree.first(join(base, parts[0]), suffixes):
            if parts[0] not in self._crates or is_standard_module("rust", parts[0]):
                return FOREIGN if is_standard_module("rust", parts[0]) else UNKNOWN
            base = self._crates[parts.pop(0)]
        paths = []
        for name in imported.names or ("",):
            # What follows the last component that is a file is an item, or a module written inline.
            stem, path = base, tree.first(base, (*suffixes, *_CRATE_ROOTS))
            for part in filter(None, (*parts, name)):
                if not (deeper := tree.first(stem := join(stem, part), suffixes)):
                    break
                path = deeper
            paths.append(path)
        return _found(paths)

    def _include(self, importer: str, imported: Import, language: Language) -> Resolution:
        name = imported.module.strip("<>")
        is_quoted = name == imported.module
        if is_quoted and (beside := _relative(importer, name)) in self._tree.files:
            return _found([beside])
        candidates = self._tree.files_ending(normpath(name).replace("../", ""))
        if not is_quoted and "/" not in name:
            if is_standard_module("cpp", name.removesuffix(".h")):
                return FOREIGN
            candidates = [path for path in candidates if path.endswith((".h", ".hpp"))]
        if candidates:
            return _found([nearest(candidates, importer)])
        return _missing(_relative(importer, name)) if name.startswith(("./", "../")) else UNKNOWN

    def _namespace(self, importer: str, imported: Import, language: Language) -> Resolution:
        module, suffixes = imported.module, tuple(language.import_suffixes.split())
        if module.endswith(suffixes) and not imported.names:  # a file named outright, as in PHP's `require`
            return _found([self._tree.first(_relative(importer, module.lstrip("/")), ("",))])
        parts = module.split(language.import_separator)
        if is_standard_module(language.name, parts[0]):
            return FOREIGN
        names = imported.names
        if language.snake_case_files:
            parts = [_WORD_BOUNDARY.sub("_", part).lower() for part in parts]
            names = tuple(_WORD_BOUNDARY.sub("_", name).lower() for name in names)
        paths = [self._type_file(importer, [*parts, name], suffixes) for name in names if name != "*"]
        if any(paths):
            return _found(paths)
        # The module is itself a type (a static or nested import), or else a package.
        if (len(parts) > 1 or language.snake_case_files) and (path := self._type_file(importer, parts, suffixes)):
            return _found([path])
        if language.snake_case_files or any(name[:1].isupper() for name in names):
            return UNKNOWN
        for tail in ("/".join(parts), module, join(".".join(parts[:2]), "/".join(parts[2:]))):
            folders = [folder for folder in self._tree.folders_ending(tail) if self._tree.files_in(folder, suffixes)]
            if folders:
                return _found(self._tree.files_in(min(folders, key=lambda folder: (len(folder), folder)), suffixes))
        return UNKNOWN

    def _type_file(self, importer: str, parts: list[str], suffixes: tuple[str, ...]) -> str:
        """The file of a qualified type. Its first components may be left off the path, or stand for a source folder."""
        for skipped in range(min(len(parts), 4)):
            tail = "/".join(parts[skipped:])
            candidates = [path for suffix in suffixes for path in self._tree.files_ending(tail + suffix)]
            if skipped:
                roots = ("src", "app", "lib", "tests", ".".join(parts[:skipped]))
                candidates = [path for path in candidates if _folder_before(path, tail) in roots]
            if candidates:
                return nearest(candidates, importer)
        return ""

    def _load_path(self, importer: str, imported: Import, language: Language) -> Resolution:
        tree, suffixes = self._tree, [*language.import_suffixes.split(), ""]
        expansion = _SHELL_EXPANSION.match(imported.module)
        name = imported.module[expansion.end() :] if expansion else imported.module
        if name.startswith(("./", "../")) or not language.import_suffixes:
            stem = _relative(importer, name)
            if path := tree.first(stem, suffixes):
                return _found([path])
            if language.import_suffixes:
                return _missing(stem)
        tail = normpath(name.replace(language.import_separator, "/"))
        for suffix in suffixes[:-1] or suffixes:
            candidates = tree.files_ending(tail + suffix)
            if "/" not in tail:  # `require "json"` does not mean lib/app/json.rb
                roots = ("", "lib", "lua", "src", "test", "spec")
                candidates = [path for path in candidates if expansion or _folder_before(path, tail) in roots]
            if candidates:
                return _found([nearest(candidates, importer)])
        return UNKNOWN


def _folder_before(path: str, tail: str) -> str:
    """The name of the folder that holds the last occurrence of `tail` in a path."""
    return f"/{path}".rpartition(f"/{tail}")[0].rpartition("/")[2]
