"""Which entries of the log are one area's own."""

from audit.ledger import events
from audit.ledger.areas import Area
from audit.ledger.chain import Event
from audit.workflow.audit_file import View

# These bear on every area of a set alike, and say nothing of any one of them.
_COMMON_STEPS = (events.SetUp, events.OpenRound, events.Seed, events.Cancel, events.StartHandCount)
_OF_ALL_SEATS = (events.SetUpMajority, *events.MAJORITY_ROUND_STEPS)


def bears_on_area(view: View, area: Area, event: Event) -> bool:
    """Whether an entry is for this area's administrator to see."""
    data = event.data
    if isinstance(data, events.Change):
        return bears_on_area(view, area, view.audit.events[data.entry - 1])
    if isinstance(data, _OF_ALL_SEATS):
        return True
    if isinstance(data, events.Upload):
        return data.area == area.name
    ballot_set = view.audit.set_of(event)
    if ballot_set is None or area.name not in ballot_set.areas:
        return False
    if len(ballot_set.areas) == 1 or isinstance(data, _COMMON_STEPS):
        return True
    if isinstance(data, events.Ballot | events.MemberReading | events.OfDraw):
        read = ballot_set.round_of(data.draw)
        pull = view.pulls(ballot_set, read).get(data.draw) if read else None
        return pull is not None and pull.area == area.name
    if isinstance(data, events.AtBoard):
        rounds = (each for each in ballot_set.rounds if each.number == data.round)
        return area.has_board(data.board) and any(each.area_boards for each in rounds)
    return isinstance(data, events.HandCountTotals) and data.area == area.name
