"""What the audit's own words mean, for someone who meets them for the first time."""

from audit.numerals import show_limit

RISK = (
    "The risk is the figure to quote. The lower it is, the stronger the evidence for the reported "
    "result. It is not the chance that the result is wrong."
)
FINGERPRINT = (
    "The audit keeps a log of every step, and the fingerprint is a code made from that log. Anyone "
    "who notes it can check later that the steps up to it were not changed."
)


def meaning_of_limit(limit: float) -> str:
    shown = show_limit(limit)
    return (
        f"Risk limit {shown}: if the reported outcome is wrong, the chance that this audit "
        f"confirms it is at most {shown}."
    )
