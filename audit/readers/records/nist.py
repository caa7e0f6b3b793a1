"""NIST's common data format for cast vote records, SP 1500-103."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from audit.contests.contest import WRITE_IN
from audit.contests.marks import OVERVOTE, Marks
from audit.errors import AuditError
from audit.readers.records import nist_model as model
from audit.readers.records.cards import RecordedCard, add_cards
from audit.readers.records.documents import checked
from audit.readers.records.drafts import ContestSoFar, choice_name, ranked_marks
from audit.readers.records.export import Export
from audit.readers.records.files import InputFile
from audit.readers.records.places import card_number
from audit.readers.records.result import RecordedChoice
from audit.readers.records.sheets import tidy

_RANKED = "rcv"
_ONE_MARK_EACH = {"plurality", "n-of-m", "majority", "super-majority", "approval"}
_QUESTIONS = ("BallotMeasureContest", "RetentionContest")
_AGAIN = "Export the records again."


class _Vote(NamedTuple):
    name: str
    rank: int


class _Voted(NamedTuple):
    votes: tuple[_Vote, ...]
    overvoted: bool


class NistReport:
    def __init__(self, file: InputFile, *, is_xml: bool) -> None:
        self.format_name = "NIST XML" if is_xml else "NIST JSON"
        self.name, self.files = file.name, [file]
        self._is_xml = is_xml
        self._drafts: dict[str, ContestSoFar] = {}
        self._named: dict[str, model.NistNamed] = {}
        self._selections: dict[tuple[str, str], str] = {}  # Names, by contest and selection.

    def contests(self) -> list[ContestSoFar]:
        """Go through the whole file, since the names come after the records."""
        kinds = ("Election", "Party", "ReportingDevice")
        contests: list[model.NistContest] = []
        items = model.report_items(self.files[0], kinds, is_xml=self._is_xml, counted=False)
        for kind, item in items:
            if kind == "Election":
                election = checked(item, model.NistElection, f"{self.name}: the election")
                self._named |= {candidate.id: candidate for candidate in election.candidate}
                contests += election.contest
            else:
                named = checked(item, model.NistNamed, f"{self.name}: a {kind}")
                self._named[named.id] = named
        self._drafts = {contest.id: self._contest(contest) for contest in contests}
        return list(self._drafts.values())

    def read(self, export: Export) -> None:
        wanted = set(export.choose(self.contests()))
        export.unit = "record"
        add_cards(export, self._cards(wanted))

    def _contest(self, contest: model.NistContest) -> ContestSoFar:
        draft = ContestSoFar(
            name=tidy(contest.name) or contest.id,
            label=contest.id,
            meaning=_marks,
            votes_allowed=1 if contest.type.endswith(_QUESTIONS) else contest.votes_allowed,
            ranked=contest.vote_variation == _RANKED,
        )
        if contest.vote_variation not in {_RANKED, *_ONE_MARK_EACH}:
            draft.spoil(
                f'{draft.name} is counted by the rule "{contest.vote_variation}", '
                "which cannot be audited."
            )
        for selection in contest.contest_selection:
            choice = self._choice(selection)
            draft.choices.append(choice)
            self._selections[contest.id, selection.id] = choice.name
        return draft

    def _choice(self, selection: model.NistSelection) -> RecordedChoice:
        ids = selection.candidate_ids or selection.party_ids
        named = [self._named[each] for each in ids if each in self._named]
        name = tidy(selection.selection or " / ".join(each.name for each in named if each.name))
        if not name:
            return RecordedChoice(WRITE_IN if selection.is_write_in else selection.id)
        party = self._named.get(named[0].party_id) if named else None
        return RecordedChoice(choice_name(name), party.name if party else "", selection.is_write_in)

    def _cards(self, wanted: set[ContestSoFar]) -> Iterator[RecordedCard]:
        items = model.report_items(self.files[0], ["CVR"], is_xml=self._is_xml, counted=True)
        for index, (_, item) in enumerate(items, 1):
            where = f"{self.name}, record {index}"
            record = checked(item, model.NistRecord, where)
            current = [each for each in record.snapshots if each.id == record.current_snapshot_id]
            if len(current) != 1:
                raise AuditError(f"{where} does not have exactly one current snapshot.", _AGAIN)
            device = self._named.get(record.creating_device_id)
            tabulator = (device.serial_number if device else "") or record.creating_device_id
            number = card_number(str(record.batch_sequence_id), where)
            says = self._says(current[0], wanted, where)
            batch, imprinted = tidy(record.batch_id), tidy(record.ballot_audit_id)
            yield RecordedCard(self.name, index, tabulator, batch, number, imprinted, says)

    def _says(
        self, snapshot: model.NistSnapshot, wanted: set[ContestSoFar], where: str
    ) -> Mapping[ContestSoFar, _Voted]:
        says: dict[ContestSoFar, _Voted] = {}
        for contest in snapshot.contests:
            draft = self._drafts.get(contest.contest_id)
            if draft is None:
                raise AuditError(
                    f'{where} has contest "{contest.contest_id}", which the file does not define.',
                    "Export the records again, in one file together with their election.",
                )
            if draft not in wanted:
                continue
            if draft in says:
                draft.spoil(f"{where} has {draft.name} twice. {_AGAIN}")
            try:
                votes = tuple(self._votes(contest, ranked=draft.ranked))
            except AuditError as error:
                draft.spoil(str(error.at(f"{where}, {draft.name}")))
                continue
            draft.ranked |= any(vote.rank > 1 for vote in votes)
            is_overvote = contest.overvotes > 0 or "overvoted" in contest.status
            says[draft] = _Voted(votes, is_overvote)
        return says

    def _votes(self, contest: model.NistMarkedContest, *, ranked: bool) -> Iterator[_Vote]:
        for selection in contest.selections:
            for position in filter(_is_marked if ranked else _counts, selection.selection_position):
                name = self._selections.get((contest.contest_id, selection.contest_selection_id))
                # A write-in is a listed candidate's only once it has been judged so.
                if position.write_in is not None and not (name and position.is_allocable == "yes"):
                    name = WRITE_IN
                if name is None:
                    unknown = selection.contest_selection_id
                    raise AuditError(f'the file defines no choice "{unknown}".', _AGAIN)
                if position.number_votes not in (0, 1):
                    raise AuditError(
                        f"one mark carries {position.number_votes} votes, which cannot be audited."
                    )
                yield _Vote(name, max(selection.rank, position.rank))


def _counts(position: model.NistPosition) -> bool:
    """Where the scanner leaves that open, a mark counts, subject to the votes allowed."""
    if position.is_allocable == "unknown":
        return position.has_indication == "yes" and position.number_votes != 0
    return position.is_allocable == "yes" and position.number_votes != 0


def _is_marked(position: model.NistPosition) -> bool:
    """Whether a ranking counts is for the place's rules to say, and not for the scanner."""
    return position.has_indication == "yes" or _counts(position)


def _marks(draft: ContestSoFar, voted: _Voted) -> Marks:
    if draft.ranked and voted.votes:
        return ranked_marks((vote.rank, vote.name) for vote in voted.votes)
    return (OVERVOTE,) if voted.overvoted else draft.marks_for(vote.name for vote in voted.votes)
