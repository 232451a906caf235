"""An intake as one ZIP of its files and answers, with no secrets."""
