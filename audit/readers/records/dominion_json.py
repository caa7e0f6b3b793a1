"""Dominion's JSON export: CvrExport files of sessions, and manifests that give the names."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from msgspec import Struct

from audit.contests.contest import WRITE_IN
from audit.contests.marks import OVERVOTE, Marks
from audit.errors import AuditError
from audit.readers.records.cards import RecordedCard, add_cards
from audit.readers.records.documents import checked, json_items, json_records
from audit.readers.records.drafts import REDACTED, ContestSoFar, ranked_marks
from audit.readers.records.export import Export
from audit.readers.records.files import InputFile
from audit.readers.records.places import NO_NUMBER, card_number
from audit.readers.records.result import RecordedChoice
from audit.readers.records.sheets import tidy

T = TypeVar("T")

SESSIONS = re.compile(r"CvrExport.*\.json", re.I)
SIDE_FILES = re.compile(r"(\w+Manifest|Configuration)\.json", re.I)

_OVERVOTED, _INVALID_CONTEST = 5, 7  # Outstack conditions.
_RANKING_FAULTS = frozenset({_OVERVOTED, 9, 10, 11, 12})  # Overvoted, disordered, skipped, twice.
_CARDS_IN_SESSION = 1000  # More than there ever are, so that their numbers keep their order.


class _ListedItem(Struct, rename="pascal"):
    id: int
    description: str


class _ListedContest(_ListedItem):
    vote_for: int
    num_of_ranks: int = 0


class _ListedCandidate(_ListedItem):
    contest_id: int
    type: str = "Regular"


# There are millions of these and none holds a cycle, so the collector need not follow them.
class _Mark(Struct, rename="pascal", gc=False):
    candidate_id: int
    is_vote: bool
    is_ambiguous: bool = False
    party_id: int | None = None
    rank: int = 1
    outstack_condition_ids: tuple[int, ...] = ()


class _MarkedContest(Struct, rename="pascal", gc=False):
    id: int
    marks: list[_Mark] | str  # Text stands in place of marks that are redacted.
    overvotes: int | None = None
    outstack_condition_ids: tuple[int, ...] = ()


class _SessionCard(Struct, rename="pascal", gc=False):
    contests: list[_MarkedContest]


class _Version(Struct, rename="pascal", gc=False):
    is_current: bool
    cards: list[_SessionCard] | None = None
    contests: list[_MarkedContest] | None = None  # Older exports have no level for cards.


class _ScanSession(Struct, rename="pascal", gc=False):
    original: _Version
    modified: _Version | None = None
    tabulator_id: int | str = ""
    batch_id: int | str = ""
    record_id: int | str = ""
    session_type: str = ""


class _Said(NamedTuple):
    candidates: tuple[int, ...] = ()
    outcome: Marks | None = None
    ranks: tuple[int, ...] = ()  # In step with the candidates.


class DominionJson:
    format_name = "Dominion JSON"

    def __init__(self, files: Sequence[InputFile], side_files: Sequence[InputFile]) -> None:
        self.name, self.files = files[0].folder or files[0].name, files
        self._side_files = side_files
        self._drafts: dict[int, ContestSoFar] = {}
        self._candidates: dict[int, _ListedCandidate] = {}
        self._parties: dict[int, int] = {}  # By candidate. Only the marks tell.

    def contests(self) -> list[ContestSoFar]:
        self._candidates = {each.id: each for each in self._listed("Candidate", _ListedCandidate)}
        self._drafts = {
            contest.id: ContestSoFar(
                name=tidy(contest.description),
                label=f"contest {contest.id}",
                meaning=self._marks,
                votes_allowed=contest.vote_for,
                ranked=contest.num_of_ranks > 0,
            )
            for contest in self._listed("Contest", _ListedContest)
        }
        return list(self._drafts.values())

    def read(self, export: Export) -> None:
        wanted = set(export.choose(self.contests()))
        export.unit = "session"
        add_cards(export, (card for file in self.files for card in self._cards(file, wanted)))
        parties = {
            each.id: each.description for each in self._listed("Party", _ListedItem, needed=False)
        }
        for candidate in self._candidates.values():
            if draft := self._drafts.get(candidate.contest_id):
                party = parties.get(self._parties.get(candidate.id, 0), "")
                is_write_in = candidate.type.casefold() == "qualifiedwritein"
                draft.choices.append(RecordedChoice(_name(candidate), party, is_write_in))

    def _listed(self, kind: str, shape: type[T], *, needed: bool = True) -> list[T]:
        name = f"{kind}Manifest.json"
        files = [file for file in self._side_files if file.base_name.casefold() == name.casefold()]
        if needed and not files:
            raise AuditError(
                f"{self.files[0].name} has no {name} beside it, and that holds the names.",
                "Give the whole export: its zip, or its folder.",
            )
        return [
            checked(item, shape, file.name)
            for file in files
            for _, item in json_items(file, ["List"])
        ]

    def _cards(self, file: InputFile, wanted: set[ContestSoFar]) -> Iterator[RecordedCard]:
        for record, session in enumerate(
            json_records(file, "Sessions", _ScanSession, "session"), 1
        ):
            where = f"{file.name}, session {record}"
            tabulator, batch = str(session.tabulator_id), str(session.batch_id)
            number = card_number(str(session.record_id), where)
            papers = _papers(session, where)
            has_id = number != NO_NUMBER and batch and len(papers) == 1
            imprinted = f"{tabulator}-{batch}-{number}" if has_id else ""
            for index, contests in enumerate(papers):
                order = number if number == NO_NUMBER else number * _CARDS_IN_SESSION + index
                says = self._says(contests, wanted, where)
                yield RecordedCard(file.name, record, tabulator, batch, order, imprinted, says)

    def _says(
        self, contests: list[_MarkedContest], wanted: set[ContestSoFar], where: str
    ) -> dict[ContestSoFar, _Said]:
        says: dict[ContestSoFar, _Said] = {}
        for contest in contests:
            draft = self._drafts.get(contest.id)
            if draft is None:
                raise AuditError(
                    f"{where} has contest {contest.id}, which ContestManifest.json lacks.",
                    "Give the files of one export, and no others.",
                )
            if draft in says:
                draft.spoil(f"{where} has {draft.name} twice. Export the records again.")
            if draft in wanted:
                says[draft] = self._said(draft, contest)
        return says

    def _said(self, draft: ContestSoFar, contest: _MarkedContest) -> _Said:
        if isinstance(contest.marks, str):
            return _Said(outcome=REDACTED)
        if _INVALID_CONTEST in contest.outstack_condition_ids:
            return _Said()
        votes = []
        for mark in contest.marks:
            if mark.is_vote:
                votes.append(mark.candidate_id)
                if mark.party_id:
                    self._parties[mark.candidate_id] = mark.party_id
        if draft.ranked:
            marks = [mark for mark in contest.marks if _is_ranking(mark)]
            return _Said(tuple(m.candidate_id for m in marks), ranks=tuple(m.rank for m in marks))
        if not votes and _is_overvote(contest, contest.marks, draft.votes_allowed or 1):
            return _Said(outcome=(OVERVOTE,))
        return _Said(tuple(votes))

    def _marks(self, draft: ContestSoFar, said: _Said) -> Marks:
        if said.outcome is not None:
            return said.outcome
        names = []
        for number in said.candidates:
            candidate = self._candidates.get(number)
            if candidate is None or self._drafts.get(candidate.contest_id) is not draft:
                raise AuditError(f"CandidateManifest.json has no candidate {number} in it.")
            names.append(_name(candidate))
        if draft.ranked:
            return ranked_marks(zip(said.ranks, names, strict=True))
        return draft.marks_for(names)


def _papers(session: _ScanSession, where: str) -> list[list[_MarkedContest]]:
    """Return the contests on each piece of paper, as they stand after adjudication."""
    current = [each for each in (session.original, session.modified) if each and each.is_current]
    if len(current) != 1 or (current[0].cards is None) == (current[0].contests is None):
        raise AuditError(
            f"{where} does not have exactly one current reading.", "Export the records again."
        )
    if current[0].cards is None:
        return [current[0].contests or []]
    cards = [card.contests for card in current[0].cards]
    if session.session_type == "QRVote":  # A marking device prints all the cards on one sheet.
        return [[contest for card in cards for contest in card]]
    return cards


def _is_ranking(mark: _Mark) -> bool:
    """A mark that breaks the rules of ranking is kept, for the place's own rules to judge."""
    broke_a_rule = not _RANKING_FAULTS.isdisjoint(mark.outstack_condition_ids)
    return mark.is_vote or (broke_a_rule and not mark.is_ambiguous)


def _is_overvote(contest: _MarkedContest, marks: list[_Mark], votes_allowed: int) -> bool:
    if contest.overvotes is None:  # Older exports only show the marks.
        return sum(not mark.is_ambiguous for mark in marks) > votes_allowed
    return contest.overvotes > 0 or _OVERVOTED in contest.outstack_condition_ids


def _name(candidate: _ListedCandidate) -> str:
    return WRITE_IN if candidate.type.casefold() == "writein" else tidy(candidate.description)
