"""The `handin` commands. Each makes its slow imports only when it runs."""
