"""Hands an import to the rules of its language."""

from collections.abc import Callable, Collection

from homein.graph.imports.composer import PhpImports
from homein.graph.imports.dart import DartImports
from homein.graph.imports.file_tree import FileTree
from homein.graph.imports.go import GoImports
from homein.graph.imports.manifests import Manifests
from homein.graph.imports.namespaces import NamespaceImports
from homein.graph.imports.node.imports import NodeImports
from homein.graph.imports.python import PythonImports
from homein.graph.imports.resolution import UNKNOWN, Resolution
from homein.graph.imports.rust import RustImports
from homein.graph.imports.search_paths import SearchPathImports
from homein.syntax.languages import LANGUAGES, ImportStyle, Language, language_of

Rules = Callable[[str, str, tuple[str, ...], Language], Resolution]  # of an importer, a module and names
_SCRIPT_LANGUAGES = ("python", "ruby", "javascript", "bash")


class ImportResolver:
    """Resolves imports among the relative, `/`-separated paths of one project."""

    def __init__(self, paths: Collection[str], manifests: Manifests) -> None:
        tree = FileTree(paths)
        namespaces, search_paths = NamespaceImports(tree), SearchPathImports(tree)
        self._rules: dict[ImportStyle, Rules] = {
            "python": PythonImports(tree, manifests).resolve,
            "node": NodeImports(tree, manifests).resolve,
            "go": GoImports(tree, manifests).resolve,
            "rust": RustImports(tree, manifests).resolve,
            "dart": DartImports(tree, manifests).resolve,
            "php": PhpImports(tree, manifests, namespaces).resolve,
            "namespace": namespaces.resolve,
            "include": search_paths.include,
            "load_path": search_paths.require,
        }

    def resolve(self, importer: str, module: str, names: tuple[str, ...], language_set: str = "") -> Resolution:
        if not module:
            return UNKNOWN
        if language := LANGUAGES.get(language_set or language_of(importer)):
            return self._as(language, importer, module, names)
        # The path of a script without an extension does not tell its language.
        tried = (self._as(LANGUAGES[name], importer, module, names) for name in _SCRIPT_LANGUAGES)
        return next((resolution for resolution in tried if resolution.paths), UNKNOWN)

    def _as(self, language: Language, importer: str, module: str, names: tuple[str, ...]) -> Resolution:
        if not language.imports:
            return UNKNOWN
        resolution = self._rules[language.imports](importer, module, names, language)
        return resolution._replace(paths=tuple(path for path in resolution.paths if path != importer))
