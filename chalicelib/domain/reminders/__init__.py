"""When a client is reminded, and when Handin gives up."""
