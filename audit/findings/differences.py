"""Where the paper differs from what the count said of it. Closed rounds only."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from audit.contests.contest import NOT_FOUND, Contest
from audit.contests.marks import Read
from audit.findings.figures import Figures
from audit.ledger.entries import SecondReading
from audit.ledger.rounds import Round
from audit.stats.comparison.comparison import DrawnUnit
from audit.stats.comparison.kinds import (
    BatchRead,
    Card,
    CardRead,
    Pool,
    UnitKind,
    Unrecorded,
    WholeBatch,
)
from audit.stats.comparison.risk import Exact


@dataclass(frozen=True, kw_only=True)
class RecordDifference:
    contest: Contest
    round: Round
    draw: int
    record: UnitKind
    read: Read
    mixed_with: tuple[WholeBatch | Unrecorded, ...]  # Other batches that were counted with it.
    overstatements: tuple[Exact, ...]  # Of each claim's lead. One below 0 understates it.
    cause: str
    second_reading: SecondReading | None

    @property
    def overstates(self) -> bool:
        return max(self.overstatements) > 0

    @property
    def understates(self) -> bool:
        return not self.overstates and min(self.overstatements) < 0


def _differs(unit: DrawnUnit) -> bool:
    match unit.kind, unit.read:
        case Card() as card, CardRead() as read:
            return card.votes != read.votes or (card.counted and read.lacks_contest)
        case Pool(), CardRead() as read:  # It has no record of its own to differ from.
            return read.votes == NOT_FOUND
        case WholeBatch() as batch, BatchRead() as count:
            reported: Counter[str] = Counter()
            for each in (batch, *count.mixed_with):
                reported.update(dict(each.totals) if isinstance(each, WholeBatch) else {})
            ballots = batch.ballots + sum(each.ballots for each in count.mixed_with)
            return (
                reported != Counter(dict(count.totals))
                or count.ballots - count.undecided != ballots
            )
    return False


def differences_of(figures: Figures) -> Iterator[RecordDifference]:
    """Yield each unit that differs, or that did until a second reading."""
    ballot_set, found = figures.ballot_set, figures.comparison
    if found is None:
        return
    readings = (
        (each.round, draw, read)
        for each in figures.sample
        for draw, read in zip(each.round.sample_draws, each.units, strict=True)
    )
    for (current, draw, read), unit, overstatements in zip(
        readings, found.draws, found.overstatements, strict=True
    ):
        second = ballot_set.second_readings.get(draw)
        changed = second is not None and second.first.get(figures.contest.name) != read
        if _differs(unit) or changed:
            yield RecordDifference(
                contest=figures.contest,
                round=current,
                draw=draw,
                record=unit.kind,
                read=read,
                mixed_with=unit.read.mixed_with if isinstance(unit.read, BatchRead) else (),
                overstatements=overstatements,
                cause=ballot_set.causes.get(draw, ""),
                second_reading=second,
            )
