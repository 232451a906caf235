"""Handin on one machine: the other side of the five ports, and a server around the app."""
