"""JSON-RPC messages, and the two eras of MCP: with a handshake, and stateless."""

import base64
import re
from collections.abc import Mapping
from typing import Any, Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType

HANDSHAKE_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
STATELESS_VERSIONS = ("2026-07-28",)

VERSION_KEY = "io.modelcontextprotocol/protocolVersion"
CAPABILITIES_KEY = "io.modelcontextprotocol/clientCapabilities"
SERVER_INFO_KEY = "io.modelcontextprotocol/serverInfo"

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
HEADER_MISMATCH = -32020
UNSUPPORTED_VERSION = -32022


class RpcError(Exception):
    def __init__(self, code: int, message: str, status: int = 400, **data: object) -> None:
        super().__init__(message)
        self.status = status
        self.error = {"code": code, "message": message} | ({"data": data} if data else {})

    def reply(self, request_id: object) -> dict[str, Any]:
        return {"jsonrpc": "2.0", "id": request_id, "error": self.error}


class Message(Struct):
    jsonrpc: Literal["2.0"]
    method: str
    id: int | str | UnsetType = UNSET
    """A notification has none."""
    params: dict[str, Any] | None = None

    def param(self, name: str) -> Any:
        return (self.params or {}).get(name)

    @property
    def meta(self) -> dict[str, Any]:
        meta = self.param("_meta")
        return meta if isinstance(meta, dict) else {}


def read_message(data: object) -> Message:
    try:
        return msgspec.convert(data, Message)
    except msgspec.ValidationError as error:
        raise RpcError(INVALID_REQUEST, f"Send one JSON-RPC request: {error}.") from None


def is_stateless(message: Message, headers: Mapping[str, str]) -> bool:
    version = headers.get("mcp-protocol-version")
    return VERSION_KEY in message.meta or version not in (None, *HANDSHAKE_VERSIONS)


def check_envelope(message: Message, headers: Mapping[str, str]) -> None:
    """A stateless request describes itself, in its body and again in its headers."""
    version = message.meta.get(VERSION_KEY)
    if not isinstance(version, str) or not isinstance(message.meta.get(CAPABILITIES_KEY), dict):
        raise RpcError(INVALID_PARAMS, f"params._meta needs {VERSION_KEY} and {CAPABILITIES_KEY}.")
    repeated = {"mcp-protocol-version": version, "mcp-method": message.method}
    if message.method == "tools/call" and isinstance(name := message.param("name"), str):
        repeated["mcp-name"] = name
    for header, value in repeated.items():
        if not _says(headers.get(header, ""), value):
            raise RpcError(HEADER_MISMATCH, f"The {header} header does not match the body.")
    if version not in STATELESS_VERSIONS:
        raise RpcError(
            UNSUPPORTED_VERSION,
            "Unsupported protocol version",
            supported=STATELESS_VERSIONS,
            requested=version,
        )


def _says(header: str, value: str) -> bool:
    if wrapped := re.fullmatch(r"=\?base64\?(.*)\?=", header.strip()):
        return wrapped[1] == base64.b64encode(value.encode()).decode()
    return header.strip() == value
