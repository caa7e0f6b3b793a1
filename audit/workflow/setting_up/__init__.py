"""From an official's files and answers to the frozen set-up of one set of ballots.

request     what the official gave, as values; `options` and `keywords` make them from text
choosing    the contests, as reported
areas       the batches that can hold those contests
cast        the number of ballots, and whether the manifest agrees
building    each contest with its rule; `naming` gives each candidate a name of their own
reading     those four in turn, with a note of all that was set aside
comparing   the units of a comparison, from sorted bundles, records or batch totals
methods     the risk limit, and whether the set is polled or compared
drafting    the event to log, checked but not saved; `second_try` refuses a contest twice
saving      a new audit file, or a further set in one
rereading   the same inputs again, for a verifier
"""

from audit.workflow.setting_up.drafting import Draft, prepare
from audit.workflow.setting_up.options import answered
from audit.workflow.setting_up.reading import contests_in
from audit.workflow.setting_up.request import InputFiles, Request
from audit.workflow.setting_up.saving import add_ballots, check_new, start_audit

__all__ = [
    "Draft",
    "InputFiles",
    "Request",
    "add_ballots",
    "answered",
    "check_new",
    "contests_in",
    "prepare",
    "start_audit",
]
