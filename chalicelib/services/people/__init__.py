"""People: their passwords, sign-ins, one-time links and team."""

from chalicelib.services.people.links import setup_link
from chalicelib.services.people.roster import add_person

__all__ = ["add_person", "setup_link"]
