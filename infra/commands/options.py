"""Options and defaults that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_DATA = Path("handin-data")
DEFAULT_STACK = "handin"

EitherData = Annotated[
    Path | None, typer.Option(metavar="DIR", help="The data folder of `handin serve`.")
]
EitherStack = Annotated[
    str | None, typer.Option(metavar="NAME", help="A deployed stack, instead of a data folder.")
]
Region = Annotated[
    str | None, typer.Option(metavar="NAME", help="Default: AWS_REGION, or your profile's.")
]


def refuse_both(data: Path | None, stack: str | None) -> None:
    if data and stack:
        raise typer.BadParameter("Give --data or --stack, not both.")
