"""The references to a definition that is gone."""

from homein.control import Control
from homein.graph.dialects import dialect_of
from homein.graph.edges import USE_KINDS, Uses
from homein.graph.found import Found
from homein.graph.resolver import Resolver
from homein.graph.resolver.values import UNKNOWN, Instance, Module, Named, Value
from homein.graph.symbols import Symbol, folder_of
from homein.syntax import language_of


def dangling(resolver: Resolver, gone: Symbol, control: Control) -> Uses:
    """Those that lead nowhere now. They are sure if they lead to where it was."""
    found, kin = Found(resolver.files, gone, control), dialect_of(language_of(gone.path)).kin
    for path, facts in found.holding(gone.name, "uses", "reads", "imports"):
        user = resolver.files[path]
        if user.dialect.kin != kin:
            continue
        is_near = path == gone.path or (user.dialect.reach != "file" and folder_of(path) == folder_of(gone.path))
        bare_is_sure = {gone.name: is_near}  # by each name that the file has for it
        for alias, entry in user.importing(gone.name) if not gone.qualifier else ():
            if UNKNOWN in resolver.exports(resolver.modules.imported(path, entry)):
                bare_is_sure[alias] = _leads_to(resolver, Module(path, entry.item.module), gone)
                found.add(path, entry.line, "import", bare_is_sure[alias])
        for reference in (reference for name in bare_is_sure for reference in facts.references_to(name)):
            values, receivers = resolver.meaning(path, reference)
            if receivers:
                is_sure = any(_leads_to(resolver, receiver, gone) for receiver in receivers)
                may_be = reference.name == gone.name and (is_sure or UNKNOWN in receivers)
            else:
                is_sure, may_be = bare_is_sure[reference.name], not gone.qualifier or user.dialect.has_implicit_self
            if may_be and UNKNOWN in values:
                found.add(path, reference.line, USE_KINDS[reference.kind], is_sure)
    return found.uses()


def _leads_to(resolver: Resolver, receiver: Value, gone: Symbol) -> bool:
    if isinstance(receiver, Module):
        resolution = resolver.modules.resolution(receiver)
        return gone.path in (*resolution.paths, *resolution.missing)
    kinds = resolver.hierarchy.lineage(Instance(receiver.symbol)) if isinstance(receiver, Instance | Named) else []
    return any(
        kind.symbol.definition.qualified == gone.qualifier and folder_of(kind.symbol.path) == folder_of(gone.path)
        for kind in kinds
    )
