"""MCP over stdio: each request in is posted to /mcp, and each reply is a line out."""

import base64
import json
import re
import threading
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, BinaryIO

from chalicelib.mcp.protocol import INTERNAL_ERROR, PARSE_ERROR, VERSION_KEY, RpcError
from infra.agent.connection import Connection, Failure

# A call that waits must not hold up the others.
CALLS_AT_ONCE = 8


class Bridge:
    def __init__(self, api: Connection, out: BinaryIO) -> None:
        self._api, self._out = api, out
        self._writing = threading.Lock()
        self._agreed_version: str | None = None

    def run(self, lines: Iterable[bytes]) -> None:
        with ThreadPoolExecutor(CALLS_AT_ONCE) as pool:
            for line in filter(bytes.strip, lines):
                pool.submit(self._relay, line)

    def _relay(self, line: bytes) -> None:
        try:
            message = json.loads(line)
        except (ValueError, RecursionError):
            self._write(RpcError(PARSE_ERROR, "Send one JSON message a line.").reply(None))
            return
        match message:
            case {"id": request_id}:
                self._write({**self._post(line, message), "id": request_id})
            case dict():
                pass  # A notification. Handin keeps no state that one could change.
            case _:
                self._write(self._post(line, {}))

    def _post(self, line: bytes, message: dict[str, Any]) -> dict[str, Any]:
        try:
            response = self._api.send("POST", "/mcp", line, self._headers(message))
            reply = self._api.read(response)
            if not isinstance(reply, dict) or "jsonrpc" not in reply:
                raise self._api.failure(response)
        except Failure as failure:
            return RpcError(INTERNAL_ERROR, str(failure)).reply(None)
        self._agreed_version = reply.get("result", {}).get("protocolVersion", self._agreed_version)
        return reply

    def _headers(self, message: dict[str, Any]) -> dict[str, str]:
        """Over HTTP, the stateless protocol repeats parts of each message in headers."""
        version, name = self._agreed_version, None
        match message:
            case {"params": dict(params)}:
                meta, name = params.get("_meta"), params.get("name")
                version = meta.get(VERSION_KEY, version) if isinstance(meta, dict) else version
        told = {"MCP-Protocol-Version": version, "Mcp-Method": message.get("method")}
        return {
            header: _header_value(value)
            for header, value in {**told, "Mcp-Name": name}.items()
            if isinstance(value, str)
        } | {"Accept": "application/json, text/event-stream"}

    def _write(self, reply: object) -> None:
        with self._writing:
            self._out.write(json.dumps(reply, separators=(",", ":")).encode() + b"\n")
            self._out.flush()


def _header_value(text: str) -> str:
    if re.fullmatch(r"[\w./-]+", text, re.ASCII):
        return text
    return f"=?base64?{base64.b64encode(text.encode(errors='replace')).decode()}?="
