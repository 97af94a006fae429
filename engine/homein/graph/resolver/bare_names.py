"""What a name without a receiver means, the members of the class around it included."""

from typing import TYPE_CHECKING

from homein.graph.resolver.naming.parts import one_part_each
from homein.graph.resolver.types import type_argument
from homein.graph.resolver.values import (
    FOREIGN,
    UNKNOWN,
    Context,
    Foreign,
    Module,
    Named,
    Values,
    is_kind,
    symbols_among,
)
from homein.graph.symbols import TYPE_KINDS
from homein.syntax import Reference, is_builtin
from homein.syntax.references import steps

if TYPE_CHECKING:
    from homein.graph.resolver.evaluation import Resolver


def meant_by(resolver: "Resolver", context: Context, name: str, *, is_type: bool = False) -> Values:
    """What a bare name means."""
    path, line, file = context.path, context.line, resolver.files[context.path]
    name = (name.lstrip("$") or name) if file.dialect.kin == "javascript" else name  # as definitions are named
    own = resolver.names.own(path, line, name)
    is_local = any(file.is_local(item.definition) for item in symbols_among(own))
    if file.dialect.has_implicit_self and not is_local and (found := _own_member(resolver, context, name, is_type)):
        return one_part_each(resolver.files, found)
    if file.dialect.kin == "c" and not any(file.is_private(item.definition) for item in symbols_among(own)):
        own = () if all(is_kind(value, "declaration") for value in own) else own  # its body is elsewhere
    if file.dialect.kin == "rust" and name in file.imported and not is_local:  # a `use` further in hides it
        holders = set(file.around(line))
        own = () if any(next(file.around(item.line), None) in holders for item in file.imported[name]) else own
    if own and name in file.imported and file.dialect.is_dynamic:  # a variable that an import may assign to
        own += tuple(value for value in resolver.names.outer(path, line, name) if isinstance(value, Named | Module))
    found_anywhere = one_part_each(resolver.files, own or resolver.names.outer(path, line, name))
    if file.dialect.has_extensions:
        found_anywhere = resolver.extensions.for_bare_name(context, found_anywhere)
    return found_anywhere or (Foreign(name, is_module=True) if is_builtin(file.language, name) else UNKNOWN,)


def _own_member(resolver: "Resolver", context: Context, name: str, is_type: bool) -> Values:
    """A member of the classes around a line. In Ruby, only a constant is looked for further out."""
    file = resolver.files[context.path]
    for instance in resolver.hierarchy.selves(context.path, context.line):
        found_members = resolver.hierarchy.side_members(instance, name, is_static=is_static(resolver, context))
        found = [item for item in found_members if item.owner and item.owner.symbol.name != name]
        found = [item for item in found if not is_type or item.symbol.definition.kind in TYPE_KINDS]
        if found or (file.dialect.has_sides and not name[:1].isupper()):
            return tuple(found)
    return ()


def is_static(resolver: "Resolver", context: Context) -> bool:
    """Whether `self` is the class at a line, in a language where that has members of its own."""
    file = resolver.files[context.path]
    around = (item for item in file.around(context.line) if item.kind != "variable") if file.dialect.has_sides else ()
    inner = next(iter(around), None)
    return inner is not None and (inner.kind in TYPE_KINDS or "static" in file.typing(inner).marks)


def in_macro_space(resolver: "Resolver", path: str, reference: Reference, values: Values) -> Values:
    """Rust's macros have names of their own."""
    if reference.given != steps.MACRO_CALL:
        return tuple(value for value in values if not is_kind(value, "macro")) or (UNKNOWN,)
    found = tuple(value for value in values if is_kind(value, "macro"))
    is_imported = bool(reference.receiver) or reference.name in resolver.files[path].imported
    if found or (is_imported and any(isinstance(value, Foreign) for value in values)):
        return found or values
    is_foreign = is_builtin("rust", reference.name) or not is_imported
    return resolver.names.macros(path, reference.name) or (FOREIGN if is_foreign else UNKNOWN,)


def before_colons(resolver: "Resolver", context: Context, name: str) -> Values:
    """Before `::` in C++: a template's parameter, a type or a namespace, but never a variable."""
    if argument := type_argument(resolver, context, name):
        return (argument,)
    if name == "std":
        return (Foreign(name, is_module=True),)
    found = [value for value in meant_by(resolver, context, name, is_type=True) if isinstance(value, Named)]
    return tuple(value for value in found if value.symbol.definition.kind in TYPE_KINDS) or (UNKNOWN,)


def undefined(resolver: "Resolver", context: Context, name: str) -> Values:
    """Before a dot, a type parameter. Or a library's type, where no import has to name that."""
    file = resolver.files[context.path]
    if argument := type_argument(resolver, context, name):
        return (argument,)
    is_open = file.dialect.kin not in ("python", "javascript", "go", "c", "zig") and name not in file.imported
    is_namespace = any(name in path.split(".") for path in (file.package, *(item.module for item in file.imports)))
    is_foreign = is_open and not is_namespace and not name.isupper() and not resolver.files.holders("defines", name)
    return (Foreign(name, is_module=True) if is_foreign else UNKNOWN,)
