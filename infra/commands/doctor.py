"""`handin doctor`"""

import os
from pathlib import Path
from typing import Annotated

import typer

from infra.commands.deploy import DEFAULT_STACK, Region
from infra.commands.foreground import as_command

DEFAULT_DATA = Path("handin-data")


def doctor(
    data: Annotated[Path | None, typer.Option(help="The folder of `handin serve`.")] = None,
    stack: Annotated[str | None, typer.Option(help="A deployed stack.")] = None,
    region: Region = None,
    dkim_selector: Annotated[
        str | None, typer.Option(help="On one machine: the selector that your relay signs with.")
    ] = None,
) -> None:
    """Check a set-up, and say how to mend it. Default: ./handin-data, else the stack handin."""
    from infra.deploy.stack import talking_to_aws, working_stack
    from infra.doctor import aws, machine
    from infra.doctor.findings import Verdict, examine

    if data and stack:
        raise typer.BadParameter("Give --data or --stack, not both.")
    with as_command(), talking_to_aws(region):
        if data or (not stack and DEFAULT_DATA.exists()):
            checks = machine.checks(data or DEFAULT_DATA, os.environ, dkim_selector)
        else:
            checks = aws.checks(working_stack(stack or DEFAULT_STACK))
        verdicts = set()
        for finding in examine(checks):
            typer.echo(finding)
            verdicts.add(finding.verdict)
        if Verdict.FAIL in verdicts:
            raise typer.Exit(1)
