"""A made-up Dominion JSON export, with the fields that a real one has on every mark."""

import json
import random
from pathlib import Path

from benchmarks.exports import BATCH, NAMES


def write_json_export(folder: Path, cards: int, contests: int, seed: int) -> Path:
    """Write a file of sessions for each batch, as recent versions do, and return their folder."""
    dice, export = random.Random(seed), folder / "json"
    export.mkdir()
    races = [{"Id": n, "Description": f"Contest {n}", "VoteFor": 1} for n in range(1, contests + 1)]
    candidates = [
        {"Id": _candidate(race["Id"], place), "Description": name, "ContestId": race["Id"]}
        for race in races
        for place, name in enumerate(NAMES)
    ]
    for kind, listed in (("Contest", races), ("Candidate", candidates)):
        (export / f"{kind}Manifest.json").write_text(json.dumps({"List": listed}))
    for batch, first in enumerate(range(0, cards, BATCH), 1):
        records = range(1, min(BATCH, cards - first) + 1)
        sessions = [_session(dice, batch, record, contests) for record in records]
        text = json.dumps({"Version": "5.17", "Sessions": sessions}, separators=(",", ":"))
        (export / f"CvrExport_{batch}.json").write_text(text)
    return export


def _candidate(contest: int, place: int) -> int:
    return contest * len(NAMES) + place


def _session(dice: random.Random, batch: int, record: int, contests: int) -> dict[str, object]:
    marked = [_marked(contest, dice.randrange(len(NAMES))) for contest in range(1, contests + 1)]
    return {
        "TabulatorId": 1,
        "BatchId": batch,
        "RecordId": record,
        "CountingGroupId": 1,
        "SessionType": "ScannedVote",
        "Original": {"IsCurrent": True, "Cards": [{"Id": 1, "Contests": marked}]},
    }


def _marked(contest: int, place: int) -> dict[str, object]:
    mark = {
        "CandidateId": _candidate(contest, place),
        "ManifestationId": _candidate(contest, place),
        "Rank": 1,
        "MarkDensity": 90,
        "IsAmbiguous": False,
        "IsVote": True,
        "OutstackConditionIds": [],
    }
    return {
        "Id": contest,
        "ManifestationId": contest,
        "Undervotes": 0,
        "Overvotes": 0,
        "OutstackConditionIds": [],
        "Marks": [mark],
    }
