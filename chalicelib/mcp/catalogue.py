"""What the server says of itself. It is read from files, so that listing tools starts fast."""

import json
from functools import cache
from pathlib import Path
from typing import Any

TOOLS_FILE = Path(__file__).with_name("tools.json")
SERVER_INFO = {"name": "handin", "title": "Handin", "version": "1"}


@cache
def tools() -> dict[str, dict[str, Any]]:
    return {tool["name"]: tool for tool in json.loads(TOOLS_FILE.read_bytes())}


@cache
def introduction() -> dict[str, Any]:
    instructions = Path(__file__).with_name("instructions.md").read_text(encoding="utf-8")
    return {"capabilities": {"tools": {}}, "instructions": instructions}
