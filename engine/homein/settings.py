"""Every setting, once. Each field is a `--flag` and a `HOMEIN_*` variable."""

from dataclasses import dataclass, field
from pathlib import Path

import platformdirs

MAX_ROUNDS = 3


@dataclass(frozen=True)
class Settings:
    """How an engine runs."""

    roots: tuple[Path, ...] = field(default=(), metadata={"help": "Folder to search. May repeat."})
    home: Path | None = field(default=None, metadata={"help": "Folder for the index and the sessions."})
    max_rounds: int = field(default=MAX_ROUNDS, metadata={"help": "Rounds per session, at most 3."})
    budget_tokens: int = field(default=16_000, metadata={"help": "A session's default token budget."})
    context_window: int = field(
        default=200_000, metadata={"help": "The host's context window. A session never gets more than 30% of it."}
    )
    encoding: str = field(default="o200k_base", metadata={"help": "The tiktoken vocabulary that counts tokens."})

    @property
    def cache_dir(self) -> Path:
        """Holds what can be rebuilt."""
        return self.home / "cache" if self.home else platformdirs.user_cache_path("homein", appauthor=False)

    @property
    def state_dir(self) -> Path:
        """Holds the sessions."""
        return self.home / "state" if self.home else platformdirs.user_state_path("homein", appauthor=False)
