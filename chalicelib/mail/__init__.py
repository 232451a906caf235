"""What Handin writes to clients and people. Nothing here reads or sends."""
