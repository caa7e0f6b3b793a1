"""Keeping what the count said of every unit beside the log, and looking the drawn ones up."""

import zlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

import msgspec

from audit.contests.contest import Contest
from audit.designs.comparison import Comparing
from audit.designs.leads import contest_basis
from audit.designs.shelved_units import Fetch, keep, shelve
from audit.ledger import events
from audit.ledger.chain import canonical
from audit.ledger.comparing import logged_kind
from audit.ledger.contests import fraction_text
from audit.ledger.event_parts import Basis, ContestRecords, Source
from audit.ledger.rounds import Round
from audit.ledger.state import BallotSet
from audit.stats.comparison.units import Units

_IDS_TO_A_BLOB = 2_000  # So that looking up the drawn ballots' ids costs what the sample costs.


class Kept(NamedTuple):
    basis: Basis  # For the set-up event.
    blobs: dict[str, bytes]  # To store with it, by SHA-256.


def keep_units(
    units: Units,
    contests: Sequence[Contest],
    *,
    sources: Collection[Source],
    error_rate: Fraction,
    imprinted: Iterable[str] = (),
    cards: Mapping[str, int] | None = None,
    verified: bool = False,
) -> Kept:
    """Return a comparison's part of the set-up.

    `contests` are the contested ones, in step with the units' own. The units are the manifest's
    ballots or, where `sources` has "batches", its batches that are not empty. `imprinted` has one
    id, or "", for each unit, or else none at all.
    """
    digest, blobs = shelve(units)
    ids, parts = iter(imprinted), []
    while part := list(islice(ids, _IDS_TO_A_BLOB)):
        parts.append(keep(blobs, zlib.compress(canonical(part), 1)))
    basis = Basis(
        sources=tuple(sorted(sources)),
        units=units.size,
        units_sha256=digest,
        imprinted_sha256=keep(blobs, canonical(parts)) if parts else None,
        error_rate=fraction_text(error_rate),
        verified=verified,
        contests=tuple(
            contest_basis(units, place, contest, (cards or {}).get(contest.name))
            for place, contest in enumerate(contests)
        ),
    )
    return Kept(basis, blobs)


def imprinted_ids(ballot_set: BallotSet, fetch: Fetch, numbers: Sequence[int]) -> tuple[str, ...]:
    if (digest := ballot_set.basis.imprinted_sha256) is None:
        return ()
    parts = msgspec.json.decode(fetch(digest), type=list[str])
    places = [divmod(number - 1, _IDS_TO_A_BLOB) for number in numbers]
    wanted: dict[int, dict[int, str]] = {}
    for part, offset in places:
        wanted.setdefault(part, {})[offset] = ""
    for part, found in wanted.items():
        ids = msgspec.json.decode(zlib.decompress(fetch(parts[part])), type=list[str])
        found.update({offset: ids[offset] for offset in found})
    return tuple(wanted[part][offset] for part, offset in places)


def records_event(ballot_set: BallotSet, current: Round) -> events.RevealRecords:
    """Return what the count said of the units that a round has read."""
    design, numbers = Comparing(ballot_set), sorted(current.unrevealed)
    runs, contests = design.units.runs_of(numbers), {}
    for contest, reported in zip(design.contests, design.units.contests, strict=True):
        codes = reported.codes[runs].tolist()
        places = {code: place for place, code in enumerate(dict.fromkeys(codes))}
        contests[contest.name] = ContestRecords(
            kinds=tuple(logged_kind(reported.kinds[code]) for code in places),
            codes=tuple(places[code] for code in codes),
        )
    return events.RevealRecords(
        set=ballot_set.number, round=current.number, units=tuple(numbers), contests=contests
    )
