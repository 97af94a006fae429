"""A home folder and a project for one run, and the programs that run in them with no other environment."""

import json
import os
import shutil
import signal
import subprocess
import sysconfig
import tempfile
from contextlib import suppress
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
TIMEOUT_SECONDS = 120


class Sandbox:
    def __init__(self, folder, hosts_folder):
        self.home, self.project, self.programs = folder / "home", folder / "project", folder / "bin"
        self.homein = Path(sysconfig.get_path("scripts"), "homein")
        self._hosts = hosts_folder / "node_modules" / ".bin"
        self._environment = {
            "HOME": str(self.home),
            "TMPDIR": str(folder),
            "PATH": os.pathsep.join([str(self.programs), os.defpath]),
        }
        self.home.mkdir()
        self.programs.mkdir()
        for program in (self.homein, Path(shutil.which("node")), Path(shutil.which("git"))):
            (self.programs / program.name).symlink_to(program)
        shutil.copytree(CHECKOUT / "tests" / "server" / "shop", self.project)
        self.git("init", "--initial-branch=main")
        self.git("add", "--all")
        self.git("commit", "--message", "Open the shop")

    def git(self, *words):
        return self.run("git", "-c", "user.name=t", "-c", "user.email=t@example.com", *words)

    def host(self, name, *words, **variables):
        """Runs the copy from npm, never one that is on the PATH."""
        return self.run(self._hosts / name, *words, **variables)

    def run(self, *command, **variables):
        """The output of a program that succeeds. Whatever it leaves running is ended."""
        with tempfile.TemporaryFile("w+", errors="replace") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            environment = self._environment | variables
            process = subprocess.Popen(command, cwd=self.project, env=environment, start_new_session=True, **streams)
            try:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(TIMEOUT_SECONDS)
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
            log.seek(0)
            output = log.read()
        assert process.wait() == 0, f"{Path(command[0]).name} ended with {process.returncode}: {output[-2000:]}"
        return output

    def configure(self, path, **values):
        """Sets keys of a JSON file in the home folder."""
        file = self.home / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps((json.loads(file.read_text()) if file.exists() else {}) | values))
