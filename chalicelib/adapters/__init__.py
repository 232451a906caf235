"""The ports, their AWS side, and outbound HTTP."""
