"""Works out what installing or uninstalling would change, before any file is touched."""

import hashlib
import re
import sys
import sysconfig
from dataclasses import dataclass, field
from importlib import resources
from pathlib import Path
from typing import Any

from homein.errors import HomeinError
from homein.settings import Settings, options_of
from homein_server.hosts.catalog import Host
from homein_server.hosts.changes import Change, read_text
from homein_server.hosts.config_file import ConfigFile

__all__ = ["Plan", "launcher", "plan_install", "plan_uninstall", "settings_variables"]

# A guide ends with the checksum of its text, so that one the user has edited is never replaced or removed.
_STAMP = "\n<!-- Written by `homein install` ({}). If you edit this file, homein leaves it alone. -->\n"
_STAMPED = re.compile(r"(.*)\n<!-- Written by `homein install` \((\w+)\)[^\n]*\n", re.DOTALL)


@dataclass
class Plan:
    """The changes to make, and the guides that stay as they are because they are the user's."""

    changes: list[Change] = field(default_factory=list)
    kept: list[Path] = field(default_factory=list)


def launcher() -> list[str]:
    """A command that starts this very installation without its shell, PATH or virtual environment."""
    name = "homein.exe" if sys.platform == "win32" else "homein"
    script = Path(sysconfig.get_path("scripts"), name)
    # -P keeps the searched project, which is the working directory, off the import path.
    return [str(script)] if script.is_file() else [sys.executable, "-P", "-m", "homein_server"]


def settings_variables(settings: Settings) -> dict[str, str]:
    """The variables that carry these settings, roots apart, to another process."""
    return {
        option.variable: option.format(value)
        for option in options_of(Settings)
        if option.field != "roots" and (value := getattr(settings, option.field)) != option.default
    }


def plan_install(host: Host, project: Path | None, settings: Settings) -> Plan:
    """For the user if `project` is None. Settings that are not the defaults are pinned in the entry."""
    config = ConfigFile.read(host.config(project), host.servers_key)
    present = config.entry() or {}
    if "url" in present or "httpUrl" in present:
        raise HomeinError(
            f"{config.path} already points homein at a URL. It is untouched; "
            f"to replace that entry, run `homein uninstall {host.name}{'' if project else ' --user'}` first."
        )
    return _plan(host, project, config, config.with_entry(_entry(host, settings, present)), install=True)


def plan_uninstall(host: Host, project: Path | None) -> Plan:
    config = ConfigFile.read(host.config(project), host.servers_key)
    return _plan(host, project, config, config.without_entry(), install=False)


def _entry(host: Host, settings: Settings, present: dict[str, Any]) -> dict[str, Any]:
    command, *arguments = launcher()
    arguments.append("serve")
    # Flags that the user added to the entry stay, unless roots are given now.
    former = present.get("args")
    if isinstance(former, list) and "serve" in former and not settings.roots:
        arguments += former[former.index("serve") + 1 :]
    roots = [str(root) for root in settings.roots] or ([host.root_variable] if host.root_variable else [])
    if not any(str(argument).startswith("--root") for argument in arguments):
        arguments += [part for root in roots for part in ("--root", root)]
    entry: dict[str, Any] = ({"type": "stdio"} if host.typed else {}) | {"command": command, "args": arguments}
    if variables := settings_variables(settings):
        entry["env"] = (present["env"] if isinstance(present.get("env"), dict) else {}) | variables
    return entry


def _plan(host: Host, project: Path | None, config: ConfigFile, text: str | None, install: bool) -> Plan:
    plan, base = Plan(), project or Path.home()
    if text != config.text:
        plan.changes.append(Change(config.path, config.text, text, base))
    if folder := host.guide_folder(project):
        for guide in host.guides:
            path = folder / guide.path
            before, after = read_text(path), _guide_text(guide.template) if install else None
            if before is not None and not _is_unedited(before):
                plan.kept.append(path)
            elif (before and before.replace("\r\n", "\n")) != after:
                plan.changes.append(Change(path, before, after, base))
    return plan


def _guide_text(template: str) -> str:
    body = resources.files("homein_server.hosts").joinpath("guidance", template).read_text("utf-8")
    return body + _STAMP.format(_checksum(body))


def _is_unedited(text: str) -> bool:
    stamped = _STAMPED.fullmatch(text.replace("\r\n", "\n"))
    return stamped is not None and stamped[2] == _checksum(stamped[1])


def _checksum(body: str) -> str:
    return hashlib.sha256(body.encode()).hexdigest()[:8]
