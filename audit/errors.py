"""Refusals: bad input, told apart from faults in the program."""


class AuditError(Exception):
    """A request was refused and nothing changed. The message gives the cause and the cure."""


class Mismatch(AuditError):
    """The record is not what its own chain, rules or figures say that it should be."""
