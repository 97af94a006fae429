"""A type or a namespace that is written in several places: a partial class, or one that is opened again."""

from homein.graph.resolver.files import Files
from homein.graph.resolver.values import Named, Value, Values
from homein.graph.symbols import Symbol

Identity = tuple[str, ...]


def identity_of(files: Files, symbol: Symbol) -> Identity | None:
    """What its parts have in common, or None if it can have no other part."""
    file, definition = files[symbol.path], symbol.definition
    is_partial = definition.kind in ("class", "type") and "partial" in file.typing(definition).marks
    if not is_partial and definition.kind not in file.dialect.reopens:
        return None
    if file.dialect.kin == "c":  # a namespace does not qualify what it holds
        return ("c", definition.qualified, *(outer.name for outer in file.above(definition)))
    return file.dialect.kin, file.package, definition.qualified


def parts_of(files: Files, symbol: Symbol) -> list[Symbol]:
    if (identity := identity_of(files, symbol)) is None:
        return [symbol]
    paths = dict.fromkeys([symbol.path, *files.holders("defines", symbol.name)])
    namesakes = (Symbol(path, item) for path in paths for item in files[path].named.get(symbol.name, ()))
    return [other for other in namesakes if identity_of(files, other) == identity]


def one_part_each(files: Files, values: Values) -> Values:
    """The part in a file that is named after the type stands for the others."""
    if len(values) < 2:
        return values
    found: dict[Identity | Value, Value] = {}
    for value in values:
        identity = identity_of(files, value.symbol) if isinstance(value, Named) else None
        if (identity or value) not in found or (isinstance(value, Named) and _names_its_file(value.symbol)):
            found[identity or value] = value
    return tuple(found.values())


def _names_its_file(symbol: Symbol) -> bool:
    return symbol.path.rpartition("/")[2].rpartition(".")[0].replace("_", "").lower() == symbol.name.lower()
