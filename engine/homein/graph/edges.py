"""A use of a definition, and which references could be one."""

from typing import Literal, NamedTuple

from homein.graph.imports.file_tree import folder_of
from homein.graph.symbols import FileSymbols, Symbol
from homein.syntax import Reference, ReferenceKind, is_builtin

UseKind = Literal["call", "reference", "write", "import", "inherit", "implementation", "override", "mention"]
USE_KINDS: dict[ReferenceKind, UseKind] = {
    "call": "call",
    "type": "reference",
    "read": "reference",
    "write": "write",
    "inherit": "inherit",
}


class Use(NamedTuple):
    path: str
    line: int
    kind: UseKind
    is_sure: bool
    target: Symbol


class Uses(NamedTuple):
    uses: list[Use]
    is_capped: bool  # more files hold the name than were looked at


def could_mean(path: str, user: FileSymbols, reference: Reference, target: Symbol, file: FileSymbols) -> bool:
    """Whether a reference that was not resolved is written as a use of a definition would be."""
    dialect, definition = user.dialect, target.definition
    if dialect.kin != file.dialect.kin:
        return False
    if dialect.kin == "go" and definition.name[:1].islower() and folder_of(path) != folder_of(target.path):
        return False
    if reference.kind == "write" and definition.kind == "function" and dialect.has_extensions:
        return False  # the label of a field or an argument
    if file.is_member(definition):
        return bool(reference.receiver) or dialect.has_implicit_self or not dialect.has_receivers
    if file.is_local(definition):  # a function may hand it out in an object
        return bool(reference.receiver) and dialect.kin == "javascript"
    # A variable may hold a module, but `text.trim()` is most likely the language's own.
    return not reference.receiver or (dialect.kin != "go" and not is_builtin(user.language, definition.name))
