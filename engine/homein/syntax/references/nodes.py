"""The table in nodes.toml, and the text of a type."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Node

from homein.syntax.references.steps import TYPE

_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def _by_node_type(roles: dict[str, str]) -> dict[str, str]:
    return {node_type: role for role, node_types in roles.items() for node_type in node_types.split()}


EXPRESSIONS, PATTERNS, PARENTS = (_by_node_type(_TABLE[part]) for part in ("expressions", "patterns", "parents"))
TYPE_ARGUMENTS = re.compile(rb"\s?(<(?:[^<>]|<(?:[^<>]|<[^<>]*+>)*+>){1,300}+>|\[[\w*.,\[\] \"]{1,200}\])?")
# A record holds names only. Python quotes types that are defined later, so a string that reads as a type stays.
_NO_TYPE = re.compile(r"""//.*|/\*(?s:.*?)\*/|\#\s.*|(["'`])(?:([A-Z][\w.\[\], |]*|[\w.]+\.[A-Z]\w*)|[^"'`,]*)\1""")


class Notation(NamedTuple):
    """How one language writes expressions and types."""

    expressions: dict[str, str]  # roles by node type
    omitted_from_types: re.Pattern[bytes] | None
    has_loose_types: bool
    has_module_paths: bool
    loader: str


@cache
def notation_of(family: str) -> Notation:
    own = _TABLE["languages"].get(family, {})
    return Notation(
        EXPRESSIONS | _by_node_type(own.get("expressions", {})),
        re.compile(omitted.encode()) if (omitted := own.get("omitted_from_types")) else None,
        own.get("has_loose_types", False),
        own.get("has_module_paths", False),
        own.get("loader", ""),
    )


def sibling_before(node: Node) -> Node | None:
    before = node.prev_named_sibling
    while before and before.is_extra:
        before = before.prev_named_sibling
    return before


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
