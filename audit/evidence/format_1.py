"""Format 1 of the evidence, as release 0.1.0 wrote it. It is frozen.

It is only ever checked, never written. It repeats much of the later formats on purpose: whatever
they gain must not reach it.
"""

import html
import re
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from audit.evidence.encoding import Cells
from audit.evidence.mixed_batches import Mixed
from audit.findings.figures import Figures
from audit.findings.format_1 import format_1_verdict
from audit.ledger import events
from audit.ledger.manifest import Batch
from audit.ledger.pulling import Pulls
from audit.ledger.state import Audit, BallotSet

BATCH_HEADER = ("Set", "Manifest", "Container", "Location", "Tabulator", "Batch Name", "Ballots")
_LABELS = {
    "continue": "Not yet confirmed",
    "confirmed": "Confirmed",
    "hand-count": "Hand count",
    "not-confirmed": "Not confirmed",
    "uncontested": "Uncontested",
}
_SPOKEN = re.compile(r'class="verdict is-([a-z-]+)">\n[^\n]*\n<p class="spoken">([^<]*)</p>')


class OpenRound1(Struct, forbid_unknown_fields=True):
    number: int
    size: int
    recorded: int
    seed: str | None


class Set1(Struct, forbid_unknown_fields=True):
    name: str
    ballots: int
    manifest_ballots: int | None
    ballots_cast: int | None
    batches: int
    risk_limit: float
    method: str
    open_round: OpenRound1 | None


class Contest1(Struct, forbid_unknown_fields=True):
    name: str
    set: str
    target: bool
    ballots: int
    sampled: int
    winners: list[str]
    verdict: Literal["continue", "confirmed", "hand-count", "not-confirmed", "uncontested"]
    risk: float | None
    risk_by_round: list[float]


class Summary1(Struct, forbid_unknown_fields=True):
    format: int
    version: str
    name: str
    entries: int
    head: str
    fingerprint: str
    sets: list[Set1]
    contests: list[Contest1]


def has_room_for(data: events.Data) -> bool:
    """Whether release 0.1.0 could have logged this."""
    if isinstance(data, events.SetUp):
        return data.comparison is None and not data.areas
    if isinstance(data, events.OpenRound):
        return data.repeats is None
    if isinstance(data, events.HandCountTotals | events.Correction):
        return not (data.blank or data.unused)
    return not isinstance(data, events.OpenSetUp | events.Withheld)


def input_names(audit: Audit) -> dict[str, str]:
    names = {}
    for ballot_set in audit.sets:
        for place, each in enumerate(ballot_set.set_up.inputs, 1):
            plain = re.sub(r"[^A-Za-z0-9.-]+", "_", each.name)[-80:].rstrip(".")
            names[f"inputs/{ballot_set.number}-{place}-{plain}"] = each.sha256
    return names


def batch_row(number: int, b: Batch) -> Cells:
    return number, b.manifest, b.container, b.location, b.tabulator, b.name, b.ballots


def batch_in(row: Sequence[str]) -> Batch:
    _, manifest, container, location, tabulator, name, ballots = row
    return Batch(manifest, container, location, tabulator, name, int(ballots))


def _rounds(audit: Audit) -> Iterator[Cells]:
    yield "Set", "Round", "Size", "Committed", "Seed", "Opened", "Closed"
    for ballot_set in audit.sets:
        for each in ballot_set.rounds:
            committed = "yes" if each.committed else "no"
            seed = f"'{each.seed}" if each.seed else ""
            times = each.opening.at, each.closed_at
            yield ballot_set.number, each.number, each.size, committed, seed, *times


def _draws(ballot_set: BallotSet, pulls: Pulls) -> Iterator[Cells]:
    places, contests = ballot_set.places, list(ballot_set.contests)
    yield (
        *("Draw", "Round", "Ballot In Set", *map(str.title, places)),
        *("Batch Name", "Ballot Number", "Audit Board", *contests),
    )
    for each in ballot_set.rounds:
        for pull in pulls[ballot_set.number, each.number]:
            row: list[object] = [pull.draw, each.number, pull.number]
            row += [getattr(pull.batch, place) for place in places]
            row += [pull.batch.name, pull.position, pull.board or ""]
            marks = {n: m for n, m in each.marks_on(pull.draw).items() if isinstance(m, tuple)}
            yield row + [" + ".join(marks.get(name, ())) for name in contests]


def _readings(audit: Audit) -> Iterator[Cells]:
    yield "Set", "Round", "Contest", "Marks", "Ballots"
    for ballot_set in audit.sets:
        for each in ballot_set.rounds:
            for name in each.contests:
                for marks, count in sorted(each.readings(name).items()):
                    yield ballot_set.number, each.number, name, " + ".join(marks), count


def tables(audit: Audit, pulls: Pulls, _: Mixed) -> dict[str, Iterator[Cells]]:
    return {
        "rounds.csv": _rounds(audit),
        **{f"draws-{each.number}.csv": _draws(each, pulls) for each in audit.sets},
        "readings.csv": _readings(audit),
    }


def _set(ballot_set: BallotSet) -> Set1:
    now = ballot_set.open_round
    return Set1(
        name=ballot_set.name,
        ballots=ballot_set.ballots,
        manifest_ballots=ballot_set.manifest_ballots,
        ballots_cast=ballot_set.ballots_cast,
        batches=ballot_set.batches,
        risk_limit=ballot_set.rule.limit,
        method=ballot_set.rule.method,
        open_round=OpenRound1(now.number, now.size, now.recorded, now.seed) if now else None,
    )


def _contest(figures: Figures) -> Contest1:
    then = format_1_verdict(figures)
    return Contest1(
        name=figures.contest.name,
        set=figures.ballot_set.name,
        target=figures.target,
        ballots=figures.contest.ballots,
        sampled=then.sampled,
        winners=list(figures.contest.winners),
        verdict=then.verdict,
        risk=then.risk,
        risk_by_round=then.by_round,
    )


def summary(audit: Audit, figures: Sequence[Figures], version: str) -> Summary1:
    return Summary1(
        format=1,
        version=version,
        name=audit.name,
        entries=len(audit.events),
        head=audit.head,
        fingerprint=" ".join(audit.head[i : i + 4] for i in range(0, 32, 4)),
        sets=[_set(each) for each in audit.sets],
        contests=[_contest(each) for each in figures],
    )


def shows_its_verdicts(report: str, stated: Summary1, figures: Sequence[Figures]) -> bool:
    """Whether each verdict in the report begins as it should. The rest cannot be made again."""
    spoken = _SPOKEN.findall(report)
    if stated.fingerprint not in report or len(spoken) != len(stated.contests):
        return False
    for (verdict, words), said, each in zip(spoken, stated.contests, figures, strict=True):
        if verdict != said.verdict or not words.startswith(_LABELS[verdict]):
            return False
        names_winners = verdict == "confirmed" and not each.contest.rule.line(each.contest)
        # Other names are shown with marks added, to keep them from reordering the line.
        plain = [name for name in said.winners if name.isascii() and name.isprintable()]
        if names_winners and not all(name in html.unescape(words) for name in plain):
            return False
    return True
