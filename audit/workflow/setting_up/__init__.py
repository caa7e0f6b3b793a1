"""From an official's files and answers to the frozen set-up of sets of ballots.

request     what the official gave, as values; `options` and `keywords` make them from text
choosing    the contests, as reported
chamber     the seats of a majority; `parties` finds the party meant, `doubts` the unsure seats
seat_count  whether the results list each of those seats once, and nothing else
area_map    the area that keeps each batch; `area_files` reads the official's lists of areas
sets        each contest's areas, and so the sets; `areas` finds the batches of one ward alone
cast        the number of ballots, and whether the manifest agrees; `area_cast` by area
paper       those three together, for each set
building    each contest with its rule; `naming` gives each candidate a name of their own
kinds       runoffs and party lists; `rankings` counts a ranked contest and finds its claims
reading     all that in turn, with a note of all that was set aside
comparing   the units of a comparison, from sorted bundles, records or batch totals
methods     the risk limit, and whether the set is polled or compared
drafting    the event to log, checked but not saved; `logged_parts` makes its parts
second_try  refuses a contest twice
left_out    signs of a missing candidate, county or box
saving      a new audit file, or further sets in one
uploads     a set-up left open for the areas' files; `area_checks` reconciles one area's
freezing    matching the areas' names for contests, and ending an open set-up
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
