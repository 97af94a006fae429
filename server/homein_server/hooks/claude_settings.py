"""What a hook is not told, and reads from the user's and the project's settings for Claude Code."""

import json
import os
import re
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

__all__ = ["is_isolated", "withheld_globs"]

_FRONT_MATTER = re.compile(r"---\n(.*?)\n---", re.DOTALL)
_READ_RULE = re.compile(r"Read(?:\((.*)\))?")


def is_isolated(agent: str, folder: Path) -> bool:
    """Whether the nearest definition of a subagent asks for a worktree."""
    for base in _bases(folder):
        for file in filter(Path.is_file, (base / "agents").rglob("*.md")):
            head = _FRONT_MATTER.match(file.read_text("utf-8", "replace"))
            fields = dict(re.findall(r"^(\w+):[ \"']*([\w-]+)", head[1] if head else "", re.MULTILINE))
            if fields.get("name") == agent:
                return "isolation" in fields
    return False


def withheld_globs(root: Path, folder: Path) -> list[str]:
    """The files under `root` that the agent may not read unasked. Erring high, a relative rule holds at any depth."""
    globs = set()
    for pattern in _read_rules([*_bases(folder), root / ".claude"]):
        if pattern.startswith(("//", "~/")):
            globs.add(_below(root, Path(os.path.expanduser(pattern.removeprefix("/")))))
        else:
            globs.add("**/" + re.sub(r"^(?:\.{0,2}/)+", "", pattern))
    return sorted(filter(None, globs))


def _bases(folder: Path) -> list[Path]:
    personal = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
    return [*(each / ".claude" for each in (folder, *folder.parents)), personal]


def _read_rules(bases: list[Path]) -> Iterator[str]:
    """A file that cannot be parsed raises, so that the hook adds nothing."""
    files = (base / name for base in bases for name in ("settings.json", "settings.local.json"))
    for file in filter(Path.is_file, files):
        permissions = json.loads(file.read_bytes().strip() or "{}").get("permissions", {})
        rules = map(_READ_RULE.fullmatch, [*permissions.get("deny", ()), *permissions.get("ask", ())])
        yield from (rule[1] or "**" for rule in rules if rule)


def _below(root: Path, pattern: Path) -> str:
    """What is left of an absolute pattern at the root. Nothing, if it leads elsewhere."""
    for at, (name, part) in enumerate(zip(root.parts, pattern.parts, strict=False)):
        if part == "**":
            return "/".join(pattern.parts[at:])
        if not fnmatch(name, part):
            return ""
    return "/" + ("/".join(pattern.parts[len(root.parts) :]) or "**")
