"""A published file of rankings, as records that are in no batch."""

import io
from functools import cached_property, partial

import numpy as np
import pyarrow as pa

from audit import limits
from audit.contests.marks import Marks
from audit.errors import AuditError
from audit.readers.rankings import RankingFormat, format_of
from audit.readers.rankings.ballots import AGAIN, RankedFile, RankedRace, Ranks
from audit.readers.records.drafts import ContestSoFar, choice_name, ranked_marks
from audit.readers.records.export import Export
from audit.readers.records.files import InputFile
from audit.readers.records.places import NO_NUMBER, Places
from audit.readers.records.result import RecordedChoice
from audit.readers.records.sheets import tidy
from audit.readers.tables.decoding import open_text

_START = 2**16  # Characters: enough for the names of 500 candidates.


def ranking_format(file: InputFile) -> RankingFormat | None:
    with file.opened() as stream:
        return format_of(open_text(stream).read(_START))


class PublishedRankings:
    def __init__(self, file: InputFile, layout: RankingFormat) -> None:
        self.format_name, self.name, self.files = layout.name, file.name, [file]
        self._layout = layout

    @cached_property
    def _content(self) -> RankedFile:
        limits.INPUT_BYTES.check(self.files[0].size, self.name)
        text = open_text(io.BytesIO(b"".join(self.files[0].pieces()))).read()
        return self._layout.read(self.name, text)

    def contests(self) -> list[ContestSoFar]:
        return [_draft(race, place) for place, race in enumerate(self._content.contests, 1)]

    def read(self, export: Export) -> None:
        drafts = self.contests()
        wanted, export.unit = export.choose(drafts), self._content.unit
        lines = [line for line in self._content.lines if line.ballots]
        cards = sum(line.ballots for line in lines)
        limits.CARDS.check(cards, self.name)
        counts = np.array([line.ballots for line in lines], np.int64)
        firsts = (np.cumsum(counts) - counts).tolist()
        for place, draft in enumerate(drafts):
            if draft in wanted and lines:
                codes = [
                    draft.code(line.ranks[place], first) if place in line.ranks else 0
                    for line, first in zip(lines, firsts, strict=True)
                ]
                draft.add(0, np.repeat(codes, counts))
        nowhere = Places(
            np.full(cards, export.batch_code("", ""), np.int32),
            np.full(cards, NO_NUMBER, np.int64),
            pa.repeat("", cards),
        )
        rows = np.array([line.row for line in lines], np.int32)
        export.add_run(self.name, np.repeat(rows, counts), nowhere)


def _draft(race: RankedRace, place: int) -> ContestSoFar:
    names = {key: choice_name(tidy(name)) for key, name in race.candidates.items()}
    parties = race.parties or {}
    return ContestSoFar(
        name=tidy(race.name),
        label=f"contest {place}",
        meaning=partial(_marks, names),
        choices=[RecordedChoice(name, tidy(parties.get(key, ""))) for key, name in names.items()],
        votes_allowed=race.seats,
        ranked=True,
        winner=names.get(race.winner, race.winner),
    )


def _marks(names: dict[str, str], draft: ContestSoFar, ranks: Ranks) -> Marks:
    marked = [(number, key) for number, rank in enumerate(ranks, 1) for key in rank]
    for _, key in marked:
        if key not in names:
            raise AuditError(f'"{key[:40]}" is not one of the candidates that are listed.', AGAIN)
    return ranked_marks((number, names[key]) for number, key in marked)
