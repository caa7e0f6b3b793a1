"""Refusals: bad input, told apart from faults in the program."""


class AuditError(Exception):
    """A request was refused and nothing changed. The message gives the cause and the cure."""
