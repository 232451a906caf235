"""Tokens, signatures and sealed boxes."""
