"""Addresses in ASCII, which every relay carries unchanged."""

import idna


def ascii_address(address: str) -> str:
    mailbox, _, domain = address.rpartition("@")
    return address if domain.isascii() else f"{mailbox}@{idna.encode(domain).decode()}"
