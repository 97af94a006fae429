"""`homein setup`: the only command that downloads anything."""

from typing import Any

import click

from homein.settings import Settings
from homein.tokens import ESTIMATE, fetch_vocabulary
from homein_server.commands.options import settings_from, with_settings


@click.command()
@click.option(
    "--vocabulary-url",
    metavar="URL",
    envvar="HOMEIN_VOCABULARY_URL",
    help="A mirror of the vocabulary file. Its checksum must match. [HOMEIN_VOCABULARY_URL]",
)
@with_settings(Settings)
def setup(vocabulary_url: str | None, **flags: Any) -> None:
    """Fetch the token vocabulary, so that budgets are counted and not estimated."""
    settings = settings_from(flags)
    if settings.encoding == ESTIMATE:
        click.echo("Tokens are estimated, so there is no vocabulary to fetch.")
        return
    path = fetch_vocabulary(settings.encoding, settings.cache_dir, vocabulary_url)
    click.echo(f"The {settings.encoding} vocabulary is in {path}. Restart running servers to use it.")
