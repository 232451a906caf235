"""The entrances for scheduled, queued and mail events."""
