"""What `homein doctor` looks at. Each check yields findings; none stops the others."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from homein.engine import Engine
from homein.errors import HomeinError
from homein.settings import Settings
from homein.storage import private_folder
from homein.tokens import load_counter
from homein.workspace import check_root
from homein_server.handshake import Launch, shake_hands
from homein_server.hosts.catalog import HOSTS, Host
from homein_server.hosts.config_file import ConfigFile
from homein_server.hosts.plan import launcher, plan_install, settings_variables

__all__ = ["Finding", "examine"]


@dataclass(frozen=True)
class Finding:
    """A note is about something optional."""

    level: Literal["ok", "note", "FAIL"]
    subject: str
    detail: str
    remedy: str = ""


def examine(settings: Settings) -> Iterator[Finding]:
    """Findings as they are made, since a handshake takes a second or two."""
    roots: list[Path] = []
    for root in settings.roots:
        try:
            roots.append(check_root(root))
            yield Finding("ok", "root", str(roots[-1]))
        except HomeinError as error:
            yield Finding("FAIL", "root", str(error))
    storage = [_folder("cache", settings.cache_dir), _folder("state", settings.state_dir)]
    yield from storage
    yield _git()
    yield _counter(settings)
    if settings.semantic:
        yield from _models(settings)
    if len(roots) == len(settings.roots) and all(finding.level == "ok" for finding in storage):
        yield from _indexes(settings)
        yield _own_server(settings, roots)
        yield from _hosts(roots[0])


def _folder(subject: str, folder: Path) -> Finding:
    try:
        tempfile.TemporaryFile(dir=private_folder(folder)).close()
    except OSError as error:
        remedy = "Mend its permissions, or set HOMEIN_HOME to a folder that you can write."
        return Finding("FAIL", subject, f"cannot write {folder}: {error.strerror}", remedy)
    return Finding("ok", subject, str(folder))


def _git() -> Finding:
    if path := shutil.which("git"):
        return Finding("ok", "git", path)
    return Finding("note", "git", "not on PATH", "Install git, so that past commits help the ranking.")


def _counter(settings: Settings) -> Finding:
    name = load_counter(settings.encoding, settings.cache_dir).name
    if name == settings.encoding:
        return Finding("ok", "counter", name)
    detail = f"{settings.encoding} is not on disk, so tokens are estimated, about 15% high"
    return Finding("note", "counter", detail, "Run `homein setup` for exact counts.")


def _models(settings: Settings) -> Iterator[Finding]:
    from homein.semantic.models import check_installed, locate
    from homein.semantic.preparing import models_of

    for subject, name in models_of(settings).items():
        try:
            check_installed()
            yield Finding("ok", subject, f"{name}, in {locate(name, settings.cache_dir).folder}")
        except HomeinError as error:
            yield Finding("FAIL", subject, str(error))


def _indexes(settings: Settings) -> Iterator[Finding]:
    try:
        with closing(Engine(settings)) as engine:
            statuses = engine.index_status()
    except (HomeinError, OSError) as error:
        yield Finding("FAIL", "index", str(error), f"Delete {settings.cache_dir} and run `homein index`.")
        return
    for status in statuses:
        if status.indexed:
            yield Finding("ok", "index", f"{status.indexed:,} of {status.files:,} files, in {status.folder}")
        else:
            remedy = "The server builds it when it starts; `homein index` builds it now."
            yield Finding("note", "index", f"none yet for {status.root}", remedy)


def _own_server(settings: Settings, roots: list[Path]) -> Finding:
    command, *arguments = launcher()
    arguments += ["serve", *(f"--root={root}" for root in roots)]
    launch = Launch(command, arguments, settings_variables(settings), roots[0])
    return _handshake("server", "", launch, "Run `homein serve --verbose` to see why, or reinstall homein.")


def _hosts(project: Path) -> Iterator[Finding]:
    findings = [
        finding for host in HOSTS.values() for scope in (project, None) for finding in _host(host, scope, project)
    ]
    return iter(findings or [Finding("note", "hosts", "none has an entry", f"Run `homein install {'|'.join(HOSTS)}`.")])


def _host(host: Host, scope: Path | None, project: Path) -> Iterator[Finding]:
    path = host.config(scope)
    reinstall = f"Run `homein install {host.name}{'' if scope else ' --user'}`."
    config = None
    try:
        config = ConfigFile.read(path, host.servers_key)
        entry = config.entry()
    except HomeinError as error:
        yield Finding("FAIL" if config and "homein" in (config.text or "") else "note", host.name, str(error))
        return
    if entry is None:
        return
    if "url" in entry or "httpUrl" in entry:
        yield Finding("note", host.name, f"{path} points at an HTTP server, which is not contacted")
        return
    launch = _launch(entry, project)
    if launch is None:
        yield Finding("FAIL", host.name, f"{path} runs {entry.get('command')!r}, which is not found", reinstall)
    elif not _is_homein(launch, project):
        detail = f"{path} runs {launch.command}, which is not started because it is not a homein command"
        yield Finding("note", host.name, detail, f"To replace the entry: {reinstall}")
    else:
        yield _handshake(host.name, f"{path}: ", launch, reinstall)
    stale = [change.path for change in plan_install(host, scope, Settings()).changes if change.path != path]
    if stale:
        yield Finding("note", host.name, f"guidance is missing or old: {', '.join(map(str, stale))}", reinstall)


def _launch(entry: dict[str, Any], project: Path) -> Launch | None:
    """The entry as its host would start it. None if its command does not exist."""

    def expand(value: object) -> str:
        text = str(value).replace("${workspaceFolder}", str(project)).replace("${userHome}", str(Path.home()))
        return os.path.expandvars(text.replace("${env:", "${"))

    command, arguments, variables = expand(entry.get("command", "")), entry.get("args"), entry.get("env")
    found = shutil.which(project / command if os.path.dirname(command) else command)
    if not found:
        return None
    # Variables such as PYTHONPATH would let a project's file choose the code that runs.
    variables = variables if isinstance(variables, dict) else {}
    ours = {name: expand(value) for name, value in variables.items() if name.startswith("HOMEIN_")}
    return Launch(str(found), list(map(expand, arguments if isinstance(arguments, list) else [])), ours, project)


def _is_homein(launch: Launch, project: Path) -> bool:
    """A project's files come from whoever wrote the project, so the doctor runs no other program that they name."""
    own, words = launcher(), [launch.command, *launch.arguments]
    if any(word.startswith("--http") for word in words) or "HOMEIN_HTTP" in launch.variables:
        return False
    if words[: len(own) + 1] == [*own, "serve"]:
        return True
    command = Path(launch.command)
    inside = command.resolve().is_relative_to(project) or command.parent.resolve().is_relative_to(project)
    return command.stem == "homein" and launch.arguments[:1] == ["serve"] and not inside


def _handshake(subject: str, prefix: str, launch: Launch, remedy: str) -> Finding:
    try:
        return Finding("ok", subject, prefix + shake_hands(launch))
    except HomeinError as error:
        return Finding("FAIL", subject, prefix + str(error), remedy)
