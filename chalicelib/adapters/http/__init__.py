"""Outbound HTTP, to addresses that callers choose."""
