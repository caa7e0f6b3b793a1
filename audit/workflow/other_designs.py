"""Before an audit's first round: what the other designs would take."""

from dataclasses import replace

from audit.advice import Advice
from audit.findings.figures import Figures
from audit.findings.plans import Plan
from audit.workflow.setting_up.comparing import designs
from audit.workflow.setting_up.methods import logged_method

_OTHER_WAYS = Advice(
    "There is more than one way to audit this contest. To switch, set up a new audit file."
)


def with_other_designs(plan: Plan, figures: Figures) -> Plan:
    """Polling is always possible, and so are sorted bundles for a lone contest with one vote."""
    ballot_set, contest, usual = figures.ballot_set, figures.contest, plan.usual
    is_usual = usual is not None and usual.wanted == plan.usual_chance
    if ballot_set.rounds or plan.advice == "done" or plan.basis == "assumed" or not is_usual:
        return plan
    method = logged_method(ballot_set.set_up)
    if ballot_set.compares and usual:
        source = designs.main_source(ballot_set.basis.sources)
        compared = designs.work_of(source, method, usual.size, usual.ballots)
    elif len(ballot_set.contests) == 1 and designs.can_be_sorted(contest):
        compared = designs.sorted_work(contest, method)
    else:
        return plan
    polled = designs.polling_work(contest, method, ballot_set.ballots - ballot_set.listed_ballots)
    # Where a hand count is advised, the audit's own design is not the least work.
    own, other = (compared, polled) if ballot_set.compares else (polled, compared)
    name_least = plan.advice != "hand-count" or other.hours < own.hours
    notes = designs.in_words([polled, compared], name_least=name_least)
    return replace(plan, notes=(*plan.notes, _OTHER_WAYS, *notes))
