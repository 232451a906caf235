"""The HTTPS entrance. It reads requests and writes replies; the services decide."""
