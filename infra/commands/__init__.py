"""One module for each `handin` command. Each imports what it needs only when it runs."""
