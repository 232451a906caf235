"""People: their passwords, sign-ins, one-time links and team."""
