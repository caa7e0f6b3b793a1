"""For formats that give one card at a time: gathers them into runs, which are held compactly."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from audit.readers.records.drafts import ContestSoFar
from audit.readers.records.export import Export
from audit.readers.records.places import Places

_RUN = 2_000


class RecordedCard(NamedTuple):
    file: str
    record: int  # In its file, from 1.
    tabulator: str
    batch: str
    number: int
    imprinted: str
    says: Mapping[ContestSoFar, Hashable]


def add_cards(export: Export, cards: Iterable[RecordedCard]) -> None:
    remaining = iter(cards)
    while run := list(islice(remaining, _RUN)):
        codes: dict[ContestSoFar, list[int]] = defaultdict(lambda: [0] * _RUN)
        for index, card in enumerate(run):
            for draft, says in card.says.items():
                codes[draft][index] = draft.code(says, export.cards + index)
        for draft, by_card in codes.items():
            draft.add(export.cards, np.array(by_card[: len(run)]))
        places = Places(
            np.array([export.batch_code(card.tabulator, card.batch) for card in run], np.int32),
            np.array([card.number for card in run], np.int64),
            pa.array([card.imprinted for card in run], pa.string()),
        )
        records = np.array([card.record for card in run], np.int32)
        export.add_run([card.file for card in run], records, places)
