"""`handin backup` and `handin restore`."""

from pathlib import Path
from typing import Annotated

import typer

from infra.commands.foreground import as_command
from infra.commands.options import DEFAULT_DATA


def backup(
    to: Annotated[Path, typer.Argument(metavar="BACKUP", help="A new folder.")],
    data: Annotated[
        Path, typer.Option(metavar="DIR", help="The data folder of `handin serve`.")
    ] = DEFAULT_DATA,
) -> None:
    """Copy a data folder, without its sealed secrets. The server can keep running."""
    from infra.local import backups

    with as_command():
        backups.back_up(data, to)
        typer.echo(f"Backed up to {to}. It holds answers, files and the key: keep it private.")


def restore(
    source: Annotated[Path, typer.Argument(metavar="BACKUP", help="What `backup` wrote.")],
    data: Annotated[
        Path, typer.Option(metavar="DIR", help="A new or empty folder.")
    ] = DEFAULT_DATA,
) -> None:
    """Make a data folder from a backup."""
    from infra.local import backups

    with as_command():
        backups.restore(source, data)
        typer.echo(f"Restored to {data}. Secrets that were sealed now read `lost`: ask again.")
