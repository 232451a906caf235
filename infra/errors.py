"""How an operator's command is refused."""


class CannotStart(Exception):
    """The operator has to mend something first. The message says what."""
