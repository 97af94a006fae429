"""pytest gives a test the result of the function that is named as its parameter."""

from homein.graph.imports.file_tree import ancestors, join
from homein.graph.resolver.files import Files
from homein.graph.resolver.naming.modules import Modules
from homein.graph.resolver.values import Context, Named
from homein.syntax import Definition
from homein.workspace import Kind


def fixture_for(files: Files, modules: Modules, context: Context, parameter: str) -> Named | None:
    path, file = context.path, files[context.path]
    if not parameter or file.dialect.kin != "python" or files.snapshot.files[path].kind != Kind.TEST:
        return None
    functions = (item for item in file.around(context.line) if item.kind == "function")
    user = next((item for item in functions if file.signature_has(item, parameter)), None)
    if not user or file.is_local(user) or not (user.name.startswith("test") or _may_be_fixture(user)):
        return None
    paths = [path, *(join(folder, "conftest.py") for folder in ancestors(path))]
    found = (value for path in paths for value in modules.exported(path, parameter) if isinstance(value, Named))
    return next(
        (item for item in found if item.symbol.definition != user and _may_be_fixture(item.symbol.definition)), None
    )


def _may_be_fixture(definition: Definition) -> bool:
    """It needs a decorator."""
    return definition.kind == "function" and definition.start < definition.line
