"""`handin doctor`"""

import os
from typing import Annotated

import typer

from infra.commands.foreground import as_command
from infra.commands.options import (
    DEFAULT_DATA,
    DEFAULT_STACK,
    EitherData,
    EitherStack,
    Region,
    refuse_both,
)


def doctor(
    data: EitherData = None,
    stack: EitherStack = None,
    region: Region = None,
    dkim_selector: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="On one machine: the selector that your relay signs with."
        ),
    ] = None,
) -> None:
    """Check a set-up, and say how to mend it. Default: ./handin-data, else the stack handin."""
    from infra.deploy.stack import talking_to_aws, working_stack
    from infra.doctor import aws, machine
    from infra.doctor.findings import Verdict, examine

    refuse_both(data, stack)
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
