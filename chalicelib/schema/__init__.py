"""What callers send (pydantic models) and get (typed dicts, which need no pydantic)."""
