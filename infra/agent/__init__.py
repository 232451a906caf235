"""What runs on the agent's machine. It knows Handin only through its API."""
