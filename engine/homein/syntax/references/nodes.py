"""The table in nodes.toml, and the text of a type."""

import re
import tomllib
from functools import lru_cache
from pathlib import Path

from tree_sitter import Node

from homein.syntax.references.steps import TYPE

_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
EXPRESSIONS, PATTERNS, PARENTS = (
    {node_type: role for role, node_types in _TABLE[part].items() for node_type in node_types.split()}
    for part in ("expressions", "patterns", "parents")
)
# A record holds names only. Python quotes types that are defined later, so a string that reads as a type stays.
_NO_TYPE = re.compile(r"""//.*|/\*(?s:.*?)\*/|\#\s.*|(["'`])(?:([A-Z][\w.\[\], |]*|[\w.]+\.[A-Z]\w*)|[^"'`,]*)\1""")


def operands(node: Node) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra]


def count_of(arguments: Node) -> int:
    count = arguments.named_child_count
    return len(operands(arguments)) if count and arguments.start_point[0] != arguments.end_point[0] else count


@lru_cache(maxsize=4_096)
def type_head(written: bytes) -> str:
    text = _NO_TYPE.sub(lambda match: match[2] or (" literal " if match[1] else " "), written.decode(errors="replace"))
    text = text.replace("\n", ";") if "struct" in text else text  # its fields are told apart by their lines
    return TYPE + " ".join(text.split()).removeprefix(":").lstrip()
