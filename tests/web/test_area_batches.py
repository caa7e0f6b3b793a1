"""Two sets that count whole batches in the same county."""

from fractions import Fraction

import numpy as np
from msgspec.structs import replace

from audit.findings.differences import differences_of
from audit.ledger.contests import logged_contest
from audit.ledger.event_parts import LoggedArea
from audit.ledger.manifest import Batch
from audit.ledger.state import Audit
from audit.stats.comparison.kinds import WholeBatch, frozen_totals
from audit.stats.comparison.units import ContestUnits, Units
from audit.storage.locations import store_at
from audit.workflow.audit_file import Writer
from audit.workflow.units import keep_units
from tests.comparing.elections import BATCHES, LEVY, MAYOR, SIZE, batch_totals
from tests.web.counties import State
from tests.web.room import SEED
from tests.web.test_area_boards import seat

BOX = {"Mayor": {"Ash": 30, "Birch": 20}, "Levy": {"Yes": 40, "No": 10}}


def county(folder):
    batches = [Batch("", "", "", "", f"Box {i}", SIZE) for i in range(1, BATCHES + 1)]
    model = batch_totals(folder / "town.db").current().sets[0].set_up
    areas = (LoggedArea(name="North", listed=BATCHES * SIZE),)
    with store_at(folder / "audit.db").creating() as stored:
        writer = Writer(Audit(), stored, "Clerk", {})
        for number, contest in enumerate((MAYOR, LEVY), 1):
            kinds = [WholeBatch(frozen_totals(BOX[contest.name]), SIZE)]
            units = Units([ContestUnits(kinds, np.zeros(BATCHES, dtype=int))])
            kept = keep_units(units, [contest], sources=["batches"], error_rate=Fraction(1, 1000))
            own = {"contests": (logged_contest(contest, target=True),), "comparison": kept.basis}
            writer.log(replace(model, set=number, name=contest.name, areas=areas, **own))
            stored.add_batches(number, batches, model.batches_sha256)
            for blob in kept.blobs.values():
                stored.add_blob(blob)
        writer.save()
    return State(folder / "audit.db")


def test_a_batch_that_both_sets_drew_is_counted_on_one_form(tmp_path):
    room = county(tmp_path)
    for number in (1, 2):
        room.admin.open(f"/sets/{number}/plan").press("Fix the size", size=6)
    room.admin.open("/dice").press("Draw the", seed=SEED, boards_per_area=1)
    members, errands = seat(room), room.errands("North")
    assert any(len(each.draws) == 2 for each in errands)
    for errand in errands:
        for member in members:
            form = member.ballot(errand.pull.draw)
            counts = {who: n for name in errand.contests for who, n in BOX[name].items()}
            assert form.text.count("Papers in the batch") == 1
            assert form.press("Save", papers=SIZE, counts=counts).status == 200
    for member in members:
        member.sign()
    assert all(each.rounds[0].closed for each in room.audit.sets)
    assert [list(differences_of(each)) for each in room.figures] == [[], []]
