"""Telling agents and people about intakes."""
