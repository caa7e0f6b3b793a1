"""Format 2 of the evidence, which release 0.2.0 wrote. It is frozen, and format 3 builds on it.

Every column and key is named here or in format_2_comparisons.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal

from msgspec import Struct

from audit.contests.marks import Read
from audit.contests.words import spelling
from audit.evidence.encoding import Cells
from audit.evidence.format_2_comparisons import compared_rows, count_cells, count_headings
from audit.evidence.mixed_batches import Mixed
from audit.findings.figures import Figures
from audit.ledger.events import SECRET_INPUTS
from audit.ledger.manifest import Batch
from audit.ledger.pulling import Pulls
from audit.ledger.state import Audit, BallotSet
from audit.wording.flags import flags_of
from audit.wording.withheld import provisional

BATCH_HEADER = ("Set", "Manifest", "Container", "Location", "Tabulator", "Batch Name", "Ballots")


class OpenRound2(Struct, forbid_unknown_fields=True):
    number: int
    size: int
    recorded: int
    seed: str | None


class Set2(Struct, forbid_unknown_fields=True):
    name: str
    ballots: int
    manifest_ballots: int | None
    ballots_cast: int | None
    batches: int
    risk_limit: float
    method: str
    open_round: OpenRound2 | None
    records_sha256: str | None  # A comparison's.


class Contest2(Struct, forbid_unknown_fields=True):
    name: str
    set: str
    target: bool
    ballots: int
    sampled: int
    winners: list[str]
    verdict: Literal["continue", "confirmed", "hand-count", "not-confirmed", "uncontested"]
    risk: float | None
    risk_by_round: list[float]
    flags: list[str]  # In the words of the release that exported it.


class Summary2(Struct, forbid_unknown_fields=True):
    format: int
    version: str
    name: str
    entries: int
    withheld: int  # While any entry is, no verdict is final.
    head: str
    fingerprint: str
    sets: list[Set2]
    contests: list[Contest2]


def input_names(audit: Audit) -> dict[str, str]:
    """Return the SHA-256 of each public input, by a name that is safe on any file system."""
    names: dict[str, str] = {}  # By SHA-256: the wards of one file share one copy of it.
    for ballot_set in audit.sets:
        for place, each in enumerate(ballot_set.set_up.inputs, 1):
            if each.role in SECRET_INPUTS or each.sha256 in names:
                continue
            plain = re.sub(r"[^A-Za-z0-9.-]+", "_", each.name)[-80:].rstrip(".")
            names[each.sha256] = f"inputs/{ballot_set.number}-{place}-{plain}"
    return {name: digest for digest, name in names.items()}


def batch_row(number: int, b: Batch) -> Cells:
    return number, b.manifest, b.container, b.location, b.tabulator, b.name, b.ballots


def batch_in(row: Sequence[str]) -> Batch:
    _, manifest, container, location, tabulator, name, ballots = row
    return Batch(manifest, container, location, tabulator, name, int(ballots))


def _rounds(audit: Audit) -> Iterator[Cells]:
    yield "Set", "Round", "Size", "Committed", "Seed", "Opened", "Closed", "Repeats"
    for ballot_set in audit.sets:
        for each in ballot_set.rounds:
            committed = "yes" if each.committed else "no"
            # The apostrophe keeps a spreadsheet from rounding the seed to 15 digits.
            seed = f"'{each.seed}" if each.seed else ""
            repeats = each.repeats.number if each.repeats else ""
            times = each.opening.at, each.closed_at
            yield ballot_set.number, each.number, each.size, committed, seed, *times, repeats


def _draws(ballot_set: BallotSet, pulls: Pulls, mixed: Mixed) -> Iterator[Cells]:
    """Yield a set's pull lists, filled in, in words that can be recorded again."""

    @cache
    def spelt(name: str, marks: Read) -> str:
        assert isinstance(marks, tuple)  # Only a whole batch has a count.
        return spelling(ballot_set.contests[name], marks)

    places, contests, whole = ballot_set.places, list(ballot_set.contests), ballot_set.whole_batches
    has_ids = ballot_set.compares and ballot_set.basis.imprinted_sha256 is not None
    header = ["Draw", "Round", "Ballot In Set", *map(str.title, places), "Batch Name"]
    if not whole:
        header.append("Ballot Number")
    if ballot_set.areas:
        header.append("Area")
    if has_ids:
        header.append("Imprinted ID")
    yield *header, "Audit Board", *(count_headings(ballot_set) if whole else contests)
    for each in ballot_set.rounds:
        for pull in pulls[ballot_set.number, each.number]:
            row: list[object] = [pull.draw, each.number, pull.number]
            row += [getattr(pull.batch, place) for place in (*places, "name")]
            if not whole:
                row.append(pull.position)
            if ballot_set.areas:
                row.append(pull.area)
            if has_ids:
                row.append(pull.imprinted)
            row.append(pull.board or "")
            marks = each.marks_on(pull.draw)
            if whole:
                yield row + count_cells(ballot_set, marks, mixed)
            else:
                yield row + [spelt(name, marks.get(name, ())) for name in contests]


def _readings(audit: Audit) -> Iterator[Cells]:
    yield "Set", "Round", "Contest", "Marks", "Ballots"
    for ballot_set in audit.sets:
        for each in ballot_set.rounds:
            for name in each.contests:
                for marks, count in sorted(each.readings(name).items()):
                    yield ballot_set.number, each.number, name, " + ".join(marks), count


def tables(audit: Audit, pulls: Pulls, mixed: Mixed) -> dict[str, Iterator[Cells]]:
    return {
        "rounds.csv": _rounds(audit),
        **{f"draws-{each.number}.csv": _draws(each, pulls, mixed) for each in audit.sets},
        "readings.csv": _readings(audit),
        **{f"compared-{s.number}.csv": compared_rows(s) for s in audit.sets if s.compares},
    }


def _set(ballot_set: BallotSet) -> Set2:
    now = ballot_set.open_round
    return Set2(
        name=ballot_set.name,
        ballots=ballot_set.ballots,
        manifest_ballots=ballot_set.manifest_ballots,
        ballots_cast=ballot_set.ballots_cast,
        batches=ballot_set.batches,
        risk_limit=ballot_set.rule.limit,
        method=ballot_set.rule.method,
        open_round=OpenRound2(now.number, now.size, now.recorded, now.seed) if now else None,
        records_sha256=ballot_set.basis.units_sha256 if ballot_set.compares else None,
    )


def _contest(audit: Audit, figures: Figures) -> Contest2:
    return Contest2(
        name=figures.contest.name,
        set=figures.ballot_set.name,
        target=figures.target,
        ballots=figures.contest.ballots,
        sampled=figures.sampled,
        winners=list(figures.contest.winners),
        verdict=figures.verdict,
        risk=figures.risk,
        risk_by_round=list(figures.assessment.by_round),
        flags=[*flags_of(figures), *provisional(audit)],
    )


def summary(audit: Audit, figures: Sequence[Figures], version: str) -> Summary2:
    return Summary2(
        format=2,
        version=version,
        name=audit.name,
        entries=len(audit.events),
        withheld=len(audit.withheld),
        head=audit.head,
        fingerprint=" ".join(audit.head[i : i + 4] for i in range(0, 32, 4)),
        sets=[_set(each) for each in audit.sets],
        contests=[_contest(audit, each) for each in figures],
    )
