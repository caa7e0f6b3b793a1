"""A full name always means its candidate, so no full name may mean anything else as well."""

from collections.abc import Sequence
from dataclasses import replace

from audit.contests.contest import Candidate
from audit.contests.words import outcome_called
from audit.ledger.rules.setting_up import is_sure_spelling
from audit.names import fold
from audit.readers.results.candidates import party_key


def with_clear_names(candidates: Sequence[Candidate]) -> tuple[Candidate, ...]:
    """Lengthen each name that is another's party, or a word for an outcome.

    The short name stays as an alias, so that typing it is refused with both its meanings.
    """
    return tuple(
        _lengthened(each) if _has_two_meanings(each, candidates) else each for each in candidates
    )


def _has_two_meanings(candidate: Candidate, everyone: Sequence[Candidate]) -> bool:
    if is_sure_spelling(candidate.name):
        return False  # It could never be refused as a short name, so the log refuses it whole.
    if outcome_called(candidate.name):
        return True
    as_party = party_key(candidate.name) or fold(candidate.name)
    parties = (each.party for each in everyone if each is not candidate and each.party)
    return any(as_party == (party_key(party) or fold(party)) for party in parties)


def _lengthened(candidate: Candidate) -> Candidate:
    has_party = candidate.party and fold(candidate.party) != fold(candidate.name)
    name = f"{candidate.name} ({candidate.party if has_party else 'candidate'})"
    return replace(candidate, name=name, aliases=(candidate.name, *candidate.aliases))
