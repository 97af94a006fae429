import json
import os
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def _no_outside_settings(monkeypatch):
    for name in [name for name in os.environ if name.startswith(("HOMEIN_", "CLAUDE_"))]:
        monkeypatch.delenv(name)


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def app(project):
    """The project that the released store and surface were recorded on. The store holds hashes of its lines."""
    return project(json.loads(Path(__file__).with_name("released-project.json").read_text(encoding="utf-8")))
