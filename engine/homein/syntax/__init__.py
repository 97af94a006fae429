"""Languages, chunks, definitions, references and imports."""

from homein.syntax.builtin_names import is_builtin
from homein.syntax.keys import KEYED_LANGUAGES, keys_of
from homein.syntax.languages import language_of
from homein.syntax.outline import (
    Chunk,
    ChunkKind,
    Definition,
    DefinitionKind,
    Import,
    Outline,
    Reference,
    ReferenceKind,
    Typing,
)
from homein.syntax.parsing import parse

__all__ = [
    "KEYED_LANGUAGES",
    "Chunk",
    "ChunkKind",
    "Definition",
    "DefinitionKind",
    "Import",
    "Outline",
    "Reference",
    "ReferenceKind",
    "Typing",
    "is_builtin",
    "keys_of",
    "language_of",
    "parse",
]
