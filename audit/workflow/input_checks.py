"""Reading the input files again, and holding the log's set-up to what they say."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from msgspec import structs

from audit.errors import AuditError, Mismatch
from audit.evidence.secrecy import has_secret_records
from audit.ledger.areas import Preparation
from audit.ledger.contests import contest_from
from audit.ledger.event_parts import LoggedContest
from audit.ledger.events import SetUp
from audit.ledger.majority import Parliament, contest_in
from audit.ledger.state import Audit, BallotSet
from audit.names import listed
from audit.version import VERSION
from audit.wording.outcomes import claim_of, outcome_of
from audit.workflow.setting_up.chamber import Chamber
from audit.workflow.setting_up.gathering import folder_of
from audit.workflow.setting_up.rereading import Reread, read_again

_FILES_KEPT = 8  # Every ward of one file asks for the same few.
_MOST_TOLD = 3  # Differences in one set of ballots.


def _count(count: int | None) -> str:
    return "none" if count is None else f"{count:,}"


def _votes(contest: LoggedContest) -> dict[str, int | None]:
    return {each.name: each.reported for each in contest.candidates} | {
        "write-ins": contest.write_ins
    }


def _in_contest(read: LoggedContest, logged: LoggedContest, ballots: int) -> Iterator[str]:
    said, was = (outcome_of(contest_from(each, ballots)) for each in (read, logged))
    if said != was:
        yield f"In {logged.name}, the files say that {said}, and the log that {was}."
    votes, logged_votes = _votes(read), _votes(logged)
    for name in votes | logged_votes:
        if votes.get(name) != logged_votes.get(name):
            yield (
                f"In {logged.name}, the votes for {name} are {_count(votes.get(name))} by the "
                f"files, and {_count(logged_votes.get(name))} by the log."
            )


def _in_contests(read: Sequence[LoggedContest], ballot_set: BallotSet) -> Iterator[str]:
    by_name = {each.name: each for each in read}
    for logged in ballot_set.set_up.contests:
        if logged.name in by_name:
            yield from _in_contest(by_name[logged.name], logged, ballot_set.ballots)
        else:
            yield f"The files have no contest called {logged.name}."


def _in_ballots(read: Reread, set_up: SetUp) -> Iterator[str]:
    for what, count, logged in (
        ("cast", read.ballots_cast, set_up.ballots_cast),
        ("in the manifest", read.manifest_ballots, set_up.manifest_ballots),
    ):
        if count != logged:
            yield (
                f"The ballots {what} are {_count(count)} by the files, and {_count(logged)} by "
                "the log."
            )
    if read.batches_sha256 != set_up.batches_sha256:
        yield "The files give other batches than the log, or give them in another order."


def _in_majority(chamber: Chamber | None, parliament: Parliament) -> Iterator[str]:
    """Who won a ranked seat is not checked here, since that needs its records."""
    logged, held = parliament.set_up, {seat.name: contest_in(seat) for seat in parliament.seats}
    if chamber is None:
        yield "The set-up's options ask for no majority."
        return
    names = {contest.name for contest in held.values()}
    possible = {seat.name for seat in chamber.to_audit}
    if not possible - chamber.ranked <= names <= possible or not all(
        map(chamber.holds, held.values())
    ):
        yield f"The files give {listed(logged.parties)} other seats than the log."
    elif structs.replace(chamber.logged(held, logged.doubtful), notes=logged.notes) != logged:
        yield f"The files do not give the log's claim, that {claim_of(logged)}, or its partners."


def _differences(ballot_set: BallotSet, content_of: Callable[[str], bytes]) -> list[str]:
    set_up = ballot_set.set_up
    try:
        read = read_again(set_up, content_of)
    except Mismatch:
        raise
    except AuditError as refusal:
        return [f"The files are refused: {refusal.cause}"]
    contests = set_up.contests if read.contests is None else read.contests
    found = [*_in_contests(contests, ballot_set), *_in_ballots(read, set_up)]
    is_sorted = ballot_set.compares and not has_secret_records(ballot_set)
    if (is_sorted or read.basis) and read.basis != set_up.comparison:
        found.append("The files give the bundles to other candidates than the log.")
    if not found and read.exact and contests != set_up.contests:
        found.append("The files give other contests, rules or names than the log.")
    if ballot_set.parliament and ballot_set.number == 1:
        found += _in_majority(read.chamber, ballot_set.parliament)
    return found[:_MOST_TOLD]


def _check_uploads(audit: Audit, preparation: Preparation) -> None:
    """The files that were frozen are those that were last given, each under its own area."""
    frozen = {(each.name, each.sha256) for own in audit.sets for each in own.set_up.inputs}
    for each in preparation.opening.inputs:
        if (each.name, each.sha256) not in frozen:
            raise Mismatch(f"The {each.name} that was frozen is not the one that was first given.")
    audited = {name for each in audit.sets for name in each.areas}
    for area, (event, upload) in preparation.uploads.items():
        given = {(f"{folder_of(area)}/{each.name}", each.sha256) for each in upload.manifests}
        if area in audited and not given <= frozen:
            raise Mismatch(
                f"The manifest that was frozen for {area} is not the one that it gave in entry "
                f"{event.number}."
            )


def check_inputs(audit: Audit, content_of: Callable[[str], bytes]) -> list[str]:
    """Refuse a set-up of this release that its files do not give. Return how others differ."""
    if audit.preparation:
        _check_uploads(audit, audit.preparation)
    content_of = lru_cache(maxsize=_FILES_KEPT)(content_of)
    notes = []
    for ballot_set in audit.sets:
        set_up = ballot_set.set_up
        found = " ".join(_differences(ballot_set, content_of)) if set_up.inputs else ""
        if found and set_up.version == VERSION:
            raise Mismatch(f"The input files of {set_up.name} do not give its set-up. {found}")
        if found:
            notes.append(
                f"Release {set_up.version} set up {set_up.name}, and this release reads its input "
                f"files differently. {found} Releases can differ in this way with nothing having "
                "been changed. Compare the files with the report by eye: the verdict is about the "
                "result that the log holds."
            )
    return notes
