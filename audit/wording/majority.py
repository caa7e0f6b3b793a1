"""The verdict on a majority in words, and what must stand beside it."""

from collections import Counter
from collections.abc import Iterator

from audit.findings.majority import MajorityFigures, SeatStanding
from audit.ledger.events import SetUpMajority
from audit.ledger.majority import Parliament
from audit.names import listed
from audit.numerals import plural, show_limit, show_risk
from audit.wording.flags import corrected_seed, flags_of_entries, rests_on_understatements
from audit.wording.notes import notes_in_short
from audit.wording.outcomes import claim_of
from audit.wording.records import COMPARED_WITH
from audit.wording.verdicts import LABELS, VERIFIED

_SOURCES = {source: COMPARED_WITH[source] for source in ("records", "sorted")}
_TOTALS = "the count's totals"


def reported_seats(set_up: SetUpMajority) -> str:
    """Say how many seats the parties are reported to hold, and how many could be wrong."""
    held = set_up.seats - sum(set_up.others.values())
    sentences = [
        f"By the results, {listed(set_up.parties)} won {held:,} of the {set_up.seats:,} seats."
    ]
    if len(set_up.labels) > 1:
        parts = listed(f"{seats:,} as {label}" for label, seats in set_up.labels.items())
        sentences.append(f"That is {parts}.")
    wrong = held - set_up.needed + 1
    sentences.append(
        f"To fall short of {set_up.needed:,}, at least {wrong:,} of them would have to be wrong."
    )
    return " ".join(sentences)


def set_up_notes(parliament: Parliament) -> list[str]:
    return [*parliament.set_up.notes, *notes_in_short(parliament.seats)]


def majority_statement(figures: MajorityFigures) -> str:
    """Return sentences that a returning officer can read aloud."""
    label, claim = LABELS[figures.verdict], claim_of(figures.parliament.set_up)
    if figures.verdict != "confirmed":
        return " ".join([f"{label}: the reported result is that {claim}.", *_grounds(figures)])
    sentences = [f"{label}: {claim}.", *_grounds(figures), *_scope(figures)]
    return " ".join(sentences)


def _scope(figures: MajorityFigures) -> Iterator[str]:
    parliament = figures.parliament
    counted = ", except those counted by hand" if figures.design.counted_right else ""
    yield f"No single seat is confirmed{counted}."
    if unopposed := parliament.set_up.unopposed:
        yield f"It takes {plural(len(unopposed), 'unopposed seat')} as reported."
    if any(seat.basis.verified for seat in parliament.seats):
        yield VERIFIED


def _grounds(figures: MajorityFigures) -> Iterator[str]:
    found, limit = figures.assessment, show_limit(figures.limit)
    lost = [each.seat.name for each in figures.standings if each.counted == "not-won"]
    if found.lost:
        yield (
            f"Hand counts do not bear out the win in {plural(len(lost), 'seat')}: {listed(lost)}. "
            "That leaves too few."
        )
        return
    if found.certain:
        yield "The ballots counted and read leave no doubt in that many seats."
    elif not figures.sampled:
        yield f"No round has closed yet. The risk limit is {limit}."
    else:
        seats = plural(sum(bool(each.read) for each in figures.standings), "seat")
        side = "within" if found.confirmed else "above"
        yield (
            f"After {plural(figures.sampled, 'ballot')} from {seats}, the risk is "
            f"{show_risk(figures.risk)}, {side} the limit of {limit}."
        )
        if differing := sum(figures.differences):
            yield f"{plural(differing, 'ballot')} differed from the count."
    if won := len(figures.design.counted_right):
        yield f"Hand counts bear out the win in {plural(won, 'seat')}."
    if lost:
        yield f"A hand count does not bear out the win in {listed(lost)}."
    if not found.confirmed and any(risk <= figures.limit for risk in found.by_round):
        yield "An earlier round had confirmed it, and that confirmation is withdrawn."
    if figures.verdict == "hand-count":
        yield "No further sample can confirm it, so seats must be counted by hand."


def majority_flags(figures: MajorityFigures) -> list[str]:
    parliament = figures.parliament
    flags = [
        corrected_seed(each.number, each.replaced_seeds, each.seed)
        for each in parliament.rounds
        if each.replaced_seeds
    ]
    for seat in parliament.seats:
        if seat.rounds or seat.hand_counts:
            flags += [f"{seat.name}: {flag}" for flag in flags_of_entries(figures.of_seat(seat))]
    return flags + list(_on_a_confirmation(figures) if figures.verdict == "confirmed" else ())


def _on_a_confirmation(figures: MajorityFigures) -> Iterator[str]:
    if before := figures.before_corrections():
        seats = [seat for seat in figures.parliament.seats if seat.revisions]
        changes = sum(len(own) for seat in seats for own in seat.revisions.values())
        yield (
            f"This confirmation follows {plural(changes, 'correction')} to ballots whose records "
            f"were known, in {listed(seat.name for seat in seats)}. On the first readings the "
            f"risk is {show_risk(before.risk)}."
        )
    if figures.differences.under and not (without := figures.without_understatements()).confirmed:
        yield rests_on_understatements(without.risk)


def what_seats_have(parliament: Parliament) -> str:
    """Say what each seat's ballots are compared with."""
    seats = Counter(
        next((words for each, words in _SOURCES.items() if each in seat.basis.sources), _TOTALS)
        for seat in parliament.seats
    )
    if len(seats) == 1:
        return f"Each ballot is compared with {next(iter(seats))}."
    parts = (f"with {words} in {plural(count, 'seat')}" for words, count in seats.most_common())
    return f"Each ballot is compared {listed(parts)}."


def seat_note(standing: SeatStanding) -> str:
    """Say what is special about a seat, if anything is."""
    match standing.counted:
        case "started":
            return "Being counted by hand"
        case "won":
            return "A hand count bears it out"
        case "not-won":
            return "A hand count does not bear it out"
    return "Only a hand count can settle it" if standing.doubt else ""
