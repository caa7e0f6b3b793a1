"""A set-up in one call, with each option as it would be typed."""

from audit.advice import Field
from audit.workflow.setting_up import InputFiles, Request, answered
from audit.workflow.setting_up.request import Titles

_PLURALS = {
    "winners": "winner",
    "contests": "contest",
    "observed": "observe",
    "thresholds": "threshold",
    "columns": "column",
    "polls": "poll",
    "set_name": "set",
}


def request_of(results=(), manifests=(), name="", simulated=False, credit="", **options):
    uses = [
        Field(_PLURALS.get(option, option).replace("_", "-"))(text)
        for option, given in options.items()
        for text in (given if isinstance(given, list | tuple) else [given])
    ]
    files = InputFiles(results=results, manifests=manifests)
    titles = Titles(audit=name, simulated=simulated, credit=credit)
    return answered(Request(files=files, titles=titles), *uses)
