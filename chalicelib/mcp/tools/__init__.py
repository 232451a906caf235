"""The tools. Each is a function `(call, arguments) -> reply`, whose docstring the model reads.

After changing one, or a model that it takes or gives, run `python -m chalicelib.mcp.generate`.
"""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any, NamedTuple

from chalicelib.schema.base import Request


class Tool(NamedTuple):
    name: str
    module: str
    read_only: bool = False
    destructive: bool = False
    """It can spend, discard or close something."""
    idempotent: bool = False
    open_world: bool = False
    """It can reach a person or a server outside Handin."""

    @property
    def function(self) -> Callable[..., Any]:
        function: Callable[..., Any] = resolve_name(f"{__name__}.{self.module}:{self.name}")
        return function

    @property
    def takes(self) -> type[Request]:
        model: type[Request] = self.function.__annotations__["arguments"]
        return model


TOOLS = {
    tool.name: tool
    for tool in (
        Tool("define_intake", "defining", idempotent=True, open_world=True),
        Tool("get_intake_status", "reading", read_only=True),
        Tool("get_intake_results", "reading", destructive=True),
        Tool("request_revision", "changing", destructive=True, open_world=True),
        Tool("send_chase", "chasing", open_world=True),
        Tool("list_intakes", "reading", read_only=True),
        Tool("add_items", "changing", open_world=True),
        Tool("update_item", "changing", destructive=True, open_world=True),
        Tool("update_intake", "changing", destructive=True, open_world=True),
        Tool("manage_recipients", "chasing", destructive=True, open_world=True),
        Tool("manage_webhook", "webhooks", destructive=True, open_world=True),
        Tool("list_folders", "folders", read_only=True),
        Tool("create_folder", "folders", idempotent=True),
    )
}
