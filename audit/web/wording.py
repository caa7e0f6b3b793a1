"""The workflow's refusals name commands and options. Here they name pages and fields instead."""

import re

# The fields of the set-up, by the option that gives the same thing at the command line.
LABELS = {
    "results": "Results files",
    "manifest": "Manifests",
    "reported": "Reported totals",
    "winner": "Reported winner",
    "ballots": "Ballots",
    "risk-limit": "Risk limit",
    "method": "Method",
    "prior": "Prior",
    "forecast": "Forecast",
    "poll": "Polls",
    "set": "Name of these ballots",
    "contest": "Contests",
    "column": "Columns",
    "seats": "Seats",
    "votes-allowed": "Votes allowed",
    "threshold": "Share needed",
    "size": "Size",
    "boards": "Boards",
    "reason": "Reason",
    "void": "Void",
    "again": "These are other ballots",
    "none-pulled": "No ballot has been pulled",
    "seed": "Seed",
}
# The first that fits is taken.
_SENTENCES = (
    (r"Name the column with --column \S+ where HEADER is", "Under “Columns”, choose"),
    (r"Say what was reported: .*", "Choose a results file, or type the reported totals."),
    (r"Give --manifest, or --ballots with", "Choose a manifest, or under “Ballots” give"),
    (r"Choose one area's with --contest.*", "Choose one area's now. Others can be added later."),
    (r'" is not of the form NAME=\w+\..*', '" needs a name, an equals sign and a number.'),
    (r"already exists, and is never overwritten\..*", "has been set up meanwhile. Open “Audit”."),
    (r"Give the counts, such as .*", "Fill in the counts."),
    (r", with `audit draw --size \d+`,", ""),
    (r"add --again", "tick “These are other ballots”"),
    (r"state it with --none-pulled", "tick “No ballot has been pulled”"),
    (r"(?:use |with )?`audit correct (\d+)[^`]*`", r"open entry \1 in the log"),
    (r"`audit (?:correct|log)[^`]*`", "the log"),
    (r"`audit hand-count[^`]*`", "the “Hand count” page"),
    (r"`audit draw --output`", "“Pull list as CSV”"),
    (r"`audit draw --(?:seed|cancel)[^`]*`", "the “Dice” page"),
    (r"`audit draw[^`]*`", "the “Plan” page"),
    (r"`audit add`", "“Add ballots”"),
    (r"`audit status`", "The “Audit” page"),
)
_OPTION = re.compile(r"`?(?<![\w-])--([a-z]+(?:-[a-z]+)*)(?: [A-Z][A-Z=,]*\b)?`?")


def for_browser(given: object) -> str:
    message = str(given)
    for pattern, words in _SENTENCES:
        message = re.sub(pattern, words, message)
    return _OPTION.sub(lambda it: f"“{LABELS[it[1]]}”" if it[1] in LABELS else it[0], message)
