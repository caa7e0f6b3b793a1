"""Whatever a log holds, it is refused or it verifies. It never makes the program fail."""

import copy
import random
from contextlib import suppress

import pytest

from audit.errors import Mismatch
from audit.reports import contest_view
from audit.workflow.publishing import export
from tests.comparing.test_evidence import AUDITS
from tests.forgeries import events_in, made_to_fit, read_folder, read_zip, rechained, replayed
from tests.formats.test_formats import HERE
from tests.in_memory import verify_files

WRONG_TYPES = [None, True, -1, "", [], {}, [[]], {"": None}]
OF_ITS_TYPE = {
    bool: [True, False],
    int: [0, 1, 2, 3, 999, 10**30, 10**400],
    str: ["", " ", "x", "0", "0/1", "1/1", "3/2", "1e+999", "Mayor", "Ash", "blank", "\0"],
    type(None): [0, 1, 10**400, "", "Ash", "1/2", "0/1", "1/1"],
}
FOLLOWED_THROUGH = 30  # Of the changed logs that replay, these get their evidence made too.


def with_junk(value):
    """Yield a JSON value with each of its parts spoilt in turn."""
    yield from (each for each in OF_ITS_TYPE.get(type(value), ()) if each != value)
    if isinstance(value, list) and value:
        yield from ([], value[1:], value + value[:1])
    if isinstance(value, dict):
        yield from ({k: v for k, v in value.items() if k != key} for key in value)
        yield from (value | {"x": inner} for inner in list(value.values())[:1])
    if isinstance(value, list | dict):
        for key in value if isinstance(value, dict) else range(min(len(value), 2)):
            for inner in (*with_junk(value[key]), WRONG_TYPES[len(str(key)) % len(WRONG_TYPES)]):
                whole = copy.copy(value)
                whole[key] = inner
                yield whole


def forged_logs(files):
    """Yield logs in which one event of each kind and shape is spoilt."""
    events, shapes = events_in(files), set()
    for place, event in enumerate(events):
        shape = event["kind"], *event["data"]
        if shape in shapes:
            continue
        shapes.add(shape)
        for junk in with_junk({key: event[key] for key in ("at", "by", "kind", "data")}):
            yield rechained(files, lambda _, log=(*events[:place], junk, *events[place + 1 :]): log)


def of_polling(_):
    return read_zip(HERE / "0002/everything/evidence.zip")


def of_a_comparison(folder):
    export(AUDITS["records"](folder / "audit.db"), folder / "evidence")
    files = read_folder(folder / "evidence")
    first_round = [event["kind"] for event in events_in(files)].index("second-reading") + 1
    return rechained(files, lambda events: events[:first_round])


@pytest.mark.parametrize("evidence", [of_polling, of_a_comparison])
def test_junk_in_any_field_of_any_event_is_a_mismatch_or_verifies(evidence, tmp_path, monkeypatch):
    files = evidence(tmp_path)
    monkeypatch.setattr(contest_view, "prospect_of", lambda _: None)  # It takes most of the time.
    survivors = []
    for forged in forged_logs(files):
        with suppress(Mismatch):
            survivors.append((replayed(forged), forged))
    assert len(survivors) > FOLLOWED_THROUGH
    for audit, forged in random.Random(1).sample(survivors, FOLLOWED_THROUGH):
        with suppress(Mismatch):
            verify_files(made_to_fit(audit, forged))
