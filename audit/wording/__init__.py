"""Verdicts, outcomes and the log in words, the same in every interface. Pure."""
