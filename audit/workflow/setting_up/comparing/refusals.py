"""Counts that no sample could confirm, each refused with its cause."""

from itertools import islice

import numpy as np

from audit.advice import Advice, Field
from audit.contests.contest import Contest
from audit.errors import AuditError
from audit.names import listed
from audit.workflow.setting_up.choosing import some_of
from audit.workflow.setting_up.comparing.forgotten_areas import check_no_area_forgotten
from audit.workflow.setting_up.comparing.places import label_of, place_records
from audit.workflow.setting_up.comparing.reconciliation import Reconciliation
from audit.workflow.setting_up.reading import SetAsRead
from audit.workflow.setting_up.request import ContestChoice

_CAUSES_NAMED = 3
_LARGE_RISE = 0.1


def check_paper_for_records(read: SetAsRead, choice: ContestChoice) -> None:
    """Where there are more votes than paper for them, say which records have no place."""
    records = read.count.records
    too_many = [
        each
        for each in read.contests
        if sum((each.reported or {}).values()) > each.ballots * each.votes_allowed
    ]
    if not (too_many and read.manifest):
        return
    check_no_area_forgotten(too_many[0], read.count, read.manifest, choice)
    if not records:
        return
    strays = np.bincount(records.batch_codes[place_records(records, read.manifest).strays])
    where = [f"{n:,} in {label_of(records.batches[i])}" for i, n in enumerate(strays.tolist()) if n]
    if where:
        raise AuditError(
            f"There are more votes than the {read.contests[0].ballots:,} ballots could hold. "
            f"These records have no place in the manifest: {some_of(where)}.",
            "Find their paper and add it to the manifest, or give the ballots cast with ",
            Field.BALLOTS,
            ".",
        )


def check_lead(contest: Contest, found: Reconciliation, *, target: bool) -> None:
    """Refuse a count that gives another winner, or leaves a target no lead to confirm."""
    if found.lead > 0 or contest.reported_tie:
        return
    votes = dict.fromkeys(contest.choices, 0) | {each.name: each.counted for each in found.totals}
    counted = contest.rule.with_blanks(contest, votes, contest.ballots)
    by_totals = any(votes.values()) and not contest.rule.ranked
    if by_totals and not all(c.holds(*c.in_totals(counted)) for c in contest.claims):
        totals = [f"{each.name} {each.counted:,}" for each in found.totals[: contest.seats + 1]]
        raise AuditError(
            f"{contest.name}: the count's own figures give another outcome than the results: "
            f"{contest.rule.outcome(contest, counted)}. They have {listed(totals)}, and account "
            f"for {found.recorded:,} of the {found.listed:,} ballots.",
            "Check that the files are the final ones, and that none is left out. If they are "
            "right, the reported result is in doubt: count it by hand.",
        )
    if target:
        causes = " ".join(islice(found.causes(), _CAUSES_NAMED))
        raise AuditError(
            f"{contest.name}: no sample could confirm it. The reported lead of "
            f"{found.reported_lead:,.0f} falls to {found.lead:,.0f}, and the count accounts for "
            f"{found.recorded:,} of the {found.listed:,} ballots. {causes}".strip(),
            "Add the records that are missing, and make the batches' names agree with the "
            "manifest. Or poll the ballots, with ",
            Field.METHOD("beta-binomial"),
            ".",
        )


def check_no_paper_left_out(read: SetAsRead, found: Reconciliation) -> None:
    """Votes that only the results have may be on paper that no sample could draw.

    If they are a loser's, they raise the lead that the audit tests. Only an independent count of
    the ballots shows that there is no such paper, and even that does not explain a difference as
    large as the reported lead.
    """
    is_counted = read.verified or bool(read.cast and read.cast.counted)
    if found.rise <= _LARGE_RISE or (is_counted and found.rise < 1):
        return
    cure = Advice(
        "Check the files. Then give the ballots cast, from a source other than the count, with ",
        Field.BALLOTS,
        ".",
    )
    if found.rise >= 1:
        cure = Advice(
            "That is enough to change the outcome. Mend the manifest, the count's files or the "
            "results until they agree, or count the contest by hand."
        )
    lacking = [
        f"{each.reported - each.counted:,} for {each.name}"
        for each in found.totals
        if each.reported > each.counted
    ]
    raise AuditError(
        f"{found.contest}: the count's own figures give a wider lead than the results do."
        + (f" They lack votes that the results have: {some_of(lacking)}." if lacking else "")
        + " A box may have been left out, or a number mistyped.",
        cure,
    )
