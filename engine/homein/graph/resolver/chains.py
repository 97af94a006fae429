"""Follows a chain from its head, step by step."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from homein.graph.resolver import bare_names, callbacks, members, overloads
from homein.graph.resolver.collections import made_by, step_into, yielded
from homein.graph.resolver.fixtures import fixture_for
from homein.graph.resolver.values import (
    FOREIGN,
    UNKNOWN,
    Context,
    Foreign,
    Instance,
    Module,
    Named,
    Signature,
    Value,
    Values,
    Written,
    distinct,
    is_kind,
)
from homein.graph.symbols import TYPE_KINDS
from homein.syntax.references import steps

if TYPE_CHECKING:
    from homein.graph.resolver.evaluation import Resolver


def _uncalled(member: Value, kin: str) -> Value:
    """What a member gives without brackets. In PHP, `$cart->owner` is never the method `owner`."""
    if isinstance(member, Signature):
        return member.result
    return UNKNOWN if kin == "php" and is_kind(member, "function") else member


def values_from(resolver: "Resolver", context: Context, origin: str) -> Values:
    return distinct(
        value for chain in steps.chains_of(origin) for value in resolver.used(_chain(resolver, context, chain))
    )


def _chain(resolver: "Resolver", context: Context, chain: Sequence[str]) -> Values:
    values, dialect = _head(resolver, context, chain[0]), resolver.files[context.path].dialect
    for at, step in enumerate(chain[1:]):
        if step.startswith(steps.CALL):
            values = _results(resolver, context, values, int(step[1:] or -1))
        elif step.startswith(steps.ARGUMENT):
            position = int(step[1:])
            values = distinct(found for value in values for found in callbacks.expected(resolver, value, position))
        elif at == 0 and chain[0] == steps.SUPER:
            values = distinct(found for value in values for found in resolver.member(value, step, inherited_only=True))
        else:
            values = distinct(
                found for value in resolver.used(values) for found in _after(resolver, context, value, step)
            )
            is_called = "".join(chain[at + 2 : at + 3]).startswith((steps.CALL, steps.ARGUMENT))
            if dialect.has_getters and step.isidentifier() and not is_called:
                values = tuple(_uncalled(value, dialect.kin) for value in values)
    return values


def _after(resolver: "Resolver", context: Context, value: Value, step: str) -> Values:
    found = _step(resolver, value, step, resolver.files[context.path].dialect.kin)
    extended = members.extended(resolver, context.path, value, step, found) if step.isidentifier() else found
    return found if any(isinstance(item, Named) and item.is_guess for item in extended) else extended


def _head(resolver: "Resolver", context: Context, head: str) -> Values:
    file = resolver.files[context.path]
    if head == steps.LITERAL:
        return (FOREIGN,)
    if head.startswith(steps.TYPE):
        return (Written(head[1:], context),)
    if head.startswith(steps.UNKNOWN):
        fixture = fixture_for(resolver.files, resolver.modules, context, head[1:])
        return tuple(map(yielded, resolver.value_of(fixture))) if fixture else (UNKNOWN,)
    if head == steps.OBJECT:
        return (Instance(context.named.symbol) if context.named else UNKNOWN,)
    if head.startswith(steps.MODULE) and file.dialect.kin == "c":
        return bare_names.before_colons(resolver, context, head[1:])
    if head.startswith(steps.MODULE):
        return resolver.namespace(context, head[1:]) if "\\" in head else (Module(context.path, head[1:]),)
    if file.dialect.kin == "rust" and head in (steps.SUPER, "self"):
        return resolver.modules.rust.module(context.path, context.line, head.lstrip("@")) or (UNKNOWN,)
    if head in (steps.SELF, steps.SUPER):
        own = resolver.own_instance(context)
        is_class = isinstance(own, Instance) and head == steps.SELF and bare_names.is_static(resolver, context)
        return (Named(own.symbol) if isinstance(own, Instance) and is_class else own,)
    found = resolver.name(context, head)
    return bare_names.undefined(resolver, context, head) if found == (UNKNOWN,) and head[:1].isupper() else found


def _results(resolver: "Resolver", context: Context, callees: Values, given: int) -> Values:
    dialect = resolver.files[context.path].dialect
    functions: list[Value] = []
    for value in overloads.fitting(resolver.files, resolver.exports(callees), is_call=True, given=given):
        is_function = isinstance(value, Named) and value.symbol.definition.kind in ("function", "declaration")
        functions += [value] if is_function else resolver.with_aliased(resolver.exports(resolver.used((value,))))
    results = [_result(resolver, function, dialect.kin) for function in functions]
    if dialect.has_overloads and overloads.differ(tuple(functions), results):
        return (UNKNOWN,)
    return distinct(result for some in results for result in some)


def _result(resolver: "Resolver", function: Value, kin: str) -> Values:
    match function:
        case Named(is_guess=False, symbol=symbol):
            results = () if symbol.definition.kind in TYPE_KINDS else resolver.value_of(function)
            is_constructor = kin == "javascript" and results == (UNKNOWN,) and symbol.name[:1].isupper()
            return (Instance(symbol),) if is_constructor or symbol.definition.kind in TYPE_KINDS else results
        case Signature(result=result):
            return (result,)
        case Instance() if kin == "python":  # `cls` is written like `self`
            return _through(resolver, function, "__call__") or (function,)
        case Instance():
            return ()  # what it is another name for comes next
        case Foreign():
            return (made_by(function, kin),)
    return (UNKNOWN,)


def _through(resolver: "Resolver", instance: Instance, method: str) -> Values:
    return tuple(
        result for member in resolver.hierarchy.members(instance, method) for result in resolver.value_of(member)
    )


def _step(resolver: "Resolver", value: Value, step: str, kin: str) -> Values:
    if step.startswith(steps.WRAP):
        return (Foreign(step[1:], (value,)),)
    if step.startswith(steps.PARAMETER):
        return tuple(callbacks.given(resolver, value, int(step[1:]))) if value != UNKNOWN else (UNKNOWN,)
    if step.startswith(steps.ITEM) and kin == "go" and not (isinstance(value, Foreign) and value.name == "tuple"):
        return (value if step == f"{steps.ITEM}0" else FOREIGN,)  # as in `value, ok := cache[key]`
    if isinstance(value, Foreign) and not value.is_module:
        return (step_into(value, step, kin),)
    is_member = step not in (steps.INDEX, steps.EACH) and not step.startswith(steps.ITEM)
    if not isinstance(value, Instance):  # what is in brackets after a class is its type arguments
        return resolver.member(value, step) if is_member else (value if isinstance(value, Named) else UNKNOWN,)
    if is_member:
        found = resolver.member(value, step)
    else:
        found = _through(resolver, value, "__getitem__") if step == steps.INDEX else ()
        if kin == "c" and step == steps.INDEX and not resolver.hierarchy.members(value, "operator[]"):
            found = (value,) if len(resolver.with_aliased((value,))) == 1 else ()  # an array, or a pointer
    if found not in ((), (UNKNOWN,), (FOREIGN,)):
        return found
    # It may iterate over a collection, be another name for one, or inherit from one.
    iterators = () if is_member else _through(resolver, value, "__iter__")
    others = (*iterators, *resolver.with_aliased((value,)), *resolver.hierarchy.foreign_bases(value))
    collection = next((other for other in others if isinstance(other, Foreign) and other.arguments), None)
    return (step_into(collection, step, kin),) if collection else found or (UNKNOWN,)
