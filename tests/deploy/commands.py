"""The `handin` command, in this process."""

from typer.testing import CliRunner

from infra.cli import cli


def handin_says(*arguments, exit_code=0, **environment):
    arguments = list(map(str, arguments))
    done = CliRunner().invoke(cli, arguments, env=environment, catch_exceptions=False)
    assert done.exit_code == exit_code, done.output
    return done.output
