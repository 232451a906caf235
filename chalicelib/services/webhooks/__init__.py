"""Webhooks: endpoints, what they are sent, and the log of it."""
