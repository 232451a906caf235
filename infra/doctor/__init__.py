"""What `handin doctor` looks at, and how to mend it."""
