"""What a client does through their link."""
