"""Where each host keeps its MCP servers and its guidance. A host is data."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import platformdirs

__all__ = ["HOSTS", "Guide", "Host"]


@dataclass(frozen=True)
class Guide:
    """A file of `guidance/`, and its path within the host's folder."""

    template: str
    path: str


@dataclass(frozen=True)
class Host:
    """One agent host. Paths given as strings are relative to the project."""

    name: str
    title: str
    project_config: str
    user_config: Callable[[], Path]
    servers_key: str
    next_step: str
    # Whether an entry says `"type": "stdio"`.
    typed: bool = True
    # What the host expands to the open project, if it does not start servers there.
    root_variable: str | None = None
    guides: tuple[Guide, ...] = ()
    project_folder: str = ""
    # None where the host reads no guidance from the user's files.
    user_folder: Callable[[], Path] | None = None

    def config(self, project: Path | None) -> Path:
        """The project's file, or the user's for None."""
        return project / self.project_config if project else self.user_config()

    def guide_folder(self, project: Path | None) -> Path | None:
        if project:
            return project / self.project_folder
        return self.user_folder() if self.user_folder else None


def _in_home(variable: str, default: str = "") -> Path:
    return Path(os.environ.get(variable) or Path.home() / default)


HOSTS = {
    host.name: host
    for host in (
        Host(
            name="claude-code",
            title="Claude Code",
            project_config=".mcp.json",
            user_config=lambda: _in_home("CLAUDE_CONFIG_DIR") / ".claude.json",
            servers_key="mcpServers",
            next_step="Restart Claude Code and approve the server if it asks; /mcp lists it.",
            guides=(Guide("skill.md", "skills/homein/SKILL.md"), Guide("scout.md", "agents/homein-scout.md")),
            project_folder=".claude",
            user_folder=lambda: _in_home("CLAUDE_CONFIG_DIR", ".claude"),
        ),
        Host(
            name="cursor",
            title="Cursor",
            project_config=".cursor/mcp.json",
            user_config=lambda: Path.home() / ".cursor" / "mcp.json",
            servers_key="mcpServers",
            next_step="Reload Cursor and switch homein on in its MCP settings.",
            root_variable="${workspaceFolder}",
            guides=(Guide("rule.md", "rules/homein.mdc"),),
            project_folder=".cursor",
        ),
        Host(
            name="vscode",
            title="VS Code",
            project_config=".vscode/mcp.json",
            user_config=lambda: platformdirs.user_config_path("Code", False, roaming=True) / "User" / "mcp.json",
            servers_key="servers",
            next_step="In VS Code, run 'MCP: List Servers' and start homein.",
            root_variable="${workspaceFolder}",
        ),
        Host(
            name="codex",
            title="Codex",
            project_config=".codex/config.toml",
            user_config=lambda: _in_home("CODEX_HOME", ".codex") / "config.toml",
            servers_key="mcp_servers",
            next_step="Restart Codex. It reads a project's entry only if the project is trusted.",
            typed=False,
        ),
        Host(
            name="gemini",
            title="Gemini CLI",
            project_config=".gemini/settings.json",
            user_config=lambda: Path.home() / ".gemini" / "settings.json",
            servers_key="mcpServers",
            next_step="Restart Gemini CLI; /mcp lists the server.",
            typed=False,
        ),
    )
}
