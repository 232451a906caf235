"""Row layouts and keys, on the rows port."""
