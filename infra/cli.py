"""The `handin` command."""

import typer

from infra.commands.sandbox import sandbox

cli = typer.Typer(
    help="An agent asks a client for files, texts and passwords, and gets typed results.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # its tracebacks can show local variables, keys among them
)
cli.command()(sandbox)


def main() -> None:
    cli(prog_name="handin")
