"""Comparison audits, from the first round to the verdict."""

import pytest

from audit.errors import AuditError
from audit.findings.differences import differences_of
from audit.findings.figures import all_figures
from audit.ledger.replay import replay
from audit.ledger.state import Audit
from audit.wording.flags import flags_of
from audit.wording.records import effect_of, show_record
from audit.workflow import correcting, drawing, hand_counts, second_readings
from audit.workflow.batches import record_batch
from audit.workflow.observing import public_length
from audit.workflow.recording import log_ballot, record_ballot, record_tally
from tests.comparing import elections
from tests.comparing.elections import batch_paper, recorded_paper, sorted_paper
from tests.office import SEEDS, read_csv, write_csv


@pytest.fixture
def path(office):
    return office.location


def drawn(file, **how):
    rounds = len(file.current().sets[0].rounds)
    fixed = drawing.draw(file, **how)
    return fixed.pulls or drawing.draw(file, seed=SEEDS[rounds]).pulls


def read(file, pulls, paper, wrong=()):
    awaited = file.current().sets[0].rounds[-1].awaited
    for pull in pulls:
        marks = paper(pull.number) | dict(wrong).get(pull.draw, {})
        record_ballot(file, pull.draw, {name: marks[name] for name in awaited}, by="Board")


def first(file):
    return all_figures(file.current())[0]


def for_ash(pulls):
    return next(pull for pull in pulls if pull.number <= 600)


def test_sorted_bundles_confirm_from_a_few_ballots_and_from_the_log_alone(path, office):
    file = elections.sorted_bundles(path)
    pulls = drawn(file)
    assert 15 <= len(pulls) <= 22
    read(file, pulls, sorted_paper)
    contest = office.contest()
    assert (contest["verdict"], contest["differences"]) == ("confirmed", {"over": 0, "under": 0})
    ash, birch = contest["candidates"]
    assert ash["low"] < ash["mean"] < ash["high"] <= 600 and birch["mean"] is None
    alone = Audit()
    replay(alone, file.current().events)
    assert all_figures(alone)[0].risk == contest["risk"] < 0.05


def test_no_record_is_logged_until_its_round_is_read(path):
    file = elections.records(path)
    *pulls, last = drawn(file)
    read(file, pulls, recorded_paper)
    audit = file.current()
    assert not audit.sets[0].records and first(file).risk == 1
    assert '"votes"' not in "".join(event.text for event in audit.events[1:])
    read(file, [last], recorded_paper)
    audit = file.current()
    assert audit.events[-1].kind == "records" and public_length(audit) == len(audit.events)
    cut_short = Audit()
    replay(cut_short, audit.events[:-1])
    assert [each.verdict for each in all_figures(cut_short)] == ["continue"] * 2
    assert [each.verdict for each in all_figures(audit)] == ["confirmed"] * 2


def test_the_json_gives_what_a_stranger_needs_to_work_out_the_risk(path, office):
    file = elections.records(path)
    fixed = office.json("draw --size 30")
    assert {(each["winner"], each["loser"], each["lead"]) for each in fixed["stakes"]} == {
        ("Ash", "Birch", 200),
        ("Ash", "write-in", 600),
        ("Yes", "No", 600),
        ("Yes", "write-in", 800),
    }
    ballots = sorted(office.json(f"draw --seed {SEEDS[0]}")["ballots"], key=lambda b: b["draw"])
    assert all(b["imprinted"] == f"1-{b['batch'][4:]}-{b['position']}" for b in ballots)
    read(file, drawing.draw(file).pulls, recorded_paper)
    stake, unread = fixed["stakes"][0]["stake"], fixed["unread_tickets"]
    accounts = {1: 0.9, 0.75: 0.06, 0.5: 0.03, 0.25: 0.01}
    for ballot in ballots:
        accounts = {
            part: held / (1 - part * stake * 200 / unread) for part, held in accounts.items()
        }
        unread -= ballot["tickets"]
    assert office.contest("Mayor")["risk"] == pytest.approx(1 / sum(accounts.values()))


@pytest.mark.parametrize("seen", ["Birch", "not-found", "undecided"])
def test_a_difference_stops_a_confirmation_and_is_shown_beside_its_record(path, seen):
    file = elections.sorted_bundles(path)
    pulls = drawn(file)
    wrong = for_ash(pulls).draw
    read(file, pulls, sorted_paper, {wrong: {"Mayor": (seen,)}})
    (found,) = differences_of(first(file))
    assert first(file).verdict == "continue"
    assert (found.draw, show_record(found.record), found.read) == (wrong, "Ash", (seen,))
    assert effect_of(found) == "The count overstated a lead by 2 votes."
    read(file, drawn(file), sorted_paper)
    assert first(file).verdict == "confirmed"


def test_a_ballot_is_read_again_once_by_new_people_and_the_change_is_flagged(path):
    file = elections.sorted_bundles(path)
    pulls = drawn(file)
    draw, right = for_ash(pulls).draw, {"Mayor": ("Ash",)}
    with pytest.raises(AuditError, match="not in a closed round"):
        second_readings.order_second_reading(file, draw)
    read(file, pulls, sorted_paper, {draw: {"Mayor": ("Birch",)}})
    with pytest.raises(AuditError, match="does not wait"):
        second_readings.enter_second_reading(file, draw, right, ["Elm"])
    second_readings.order_second_reading(file, draw, by="Clerk")
    for name in ("board", "Clerk"):
        with pytest.raises(AuditError, match="has seen"):
            second_readings.enter_second_reading(file, draw, right, ["Elm", name])
    second_readings.enter_second_reading(file, draw, right, ["Elm", "Fir"])
    second_readings.note_cause(file, draw, "The board pulled the next ballot")
    (found,) = differences_of(first(file))
    assert found.cause and found.second_reading.first == {"Mayor": ("Birch",)}
    flags = " ".join(flags_of(first(file)))
    assert first(file).verdict == "confirmed"
    assert "from Birch to Ash" in flags and "the risk stood at 100%" in flags
    with pytest.raises(AuditError, match="no third"):
        second_readings.order_second_reading(file, draw)


def test_a_contest_that_skipped_a_round_reads_it_before_it_goes_on(path):
    file = elections.records(path)
    pulls = drawn(file)
    ash = next(pull for pull in pulls if pull.number % 5 < 3)
    read(file, pulls, recorded_paper, {ash.draw: {"Mayor": ("Birch",)}})
    assert [each.verdict for each in all_figures(file.current())] == ["continue", "confirmed"]
    second = drawn(file)
    read(file, second, recorded_paper)
    yes = next(pull for pull in pulls if pull.number % 5)
    entry = file.current().sets[0].rounds[0].ballots[yes.draw]["Levy"].number
    correcting.correct(file, entry, "Misread", [("No", 1)], contest="Levy")
    again = drawn(file)
    assert [pull.number for pull in again] == [pull.number for pull in second]
    read(file, again, recorded_paper)
    levy = all_figures(file.current())[1]
    assert levy.sampled == len(pulls) + len(second) and levy.verdict == "continue"
    read(file, drawn(file), recorded_paper)
    assert all_figures(file.current())[1].verdict == "confirmed"


def test_a_corrected_seed_picks_its_own_units_and_ids(path):
    file = elections.records(path)
    old = drawn(file)
    correcting.correct_seed(file, 2, "Mistyped", SEEDS[9], none_pulled=True)
    new = drawing.draw(file).pulls
    assert new != old and all(p.imprinted.endswith(f"-{p.position}") for p in new)
    read(file, new, recorded_paper)
    assert set(file.current().sets[0].records) == {pull.number for pull in new}


@pytest.mark.parametrize("election", [elections.sorted_bundles, elections.batch_totals])
def test_a_comparison_takes_no_tally(path, election):
    file = election(path)
    size = len(drawn(file))
    with pytest.raises(AuditError, match="This audit compares"):
        record_tally(file, [("Ash", size), ("Birch", 0)])


def test_with_every_ballot_read_the_count_decides(path):
    file = elections.sorted_bundles(path)
    pulls = drawn(file, size=1000)
    rows = ((pull, "Ash" if pull.number <= 480 else "Birch") for pull in pulls)
    with file.writing() as writer:
        for pull, name in rows:
            log_ballot(writer, writer.audit.sets[0], pull.draw, {"Mayor": (name,)})
    assert first(file).verdict == "not-confirmed"
    assert first(file).full_count.result.winners == ("Birch",)


def test_a_hand_count_in_mid_round_decides(path):
    file = elections.records(path)
    pulls = drawn(file)
    hand_counts.hand_count(file, [("Ash", 400), ("Birch", 600)], contest="Mayor")
    read(file, pulls, recorded_paper)
    assert [each.verdict for each in all_figures(file.current())] == ["not-confirmed", "confirmed"]


def test_pools_are_planned_for_90_percent_and_records_for_99(path, office):
    elections.pools(path)
    (plan,) = office.json("plan")["contests"]
    usual = next(each for each in plan["rounds"] if each["wanted"] == 0.9)
    assert office.json("draw")["size"] == usual["size"] > 100
    assert 0.9 <= usual["chance"] < 0.95 and usual["misread_chance"] <= usual["chance"] + 0.01


def test_batches_are_counted_by_name_and_a_short_count_costs_lead(path):
    file = elections.batch_totals(path)
    short, *pulls = drawn(file)
    for pull in pulls:
        record_batch(file, pull.batch.name.upper(), list(batch_paper(pull.number).items()))
    ash, birch = batch_paper(short.number).values()
    for given, papers, saying in (
        ([("Ash", ash)], None, "Birch too"),
        ([("Ash", ash * 10), ("Birch", birch)], None, "manifest lists 50"),
        ([("Ash", ash), ("Birch", 1)], 50, "does not add up"),
    ):
        with pytest.raises(AuditError, match=saying):
            record_batch(file, short.draw, given, papers=papers)
    entry = record_batch(file, short.draw, [("Ash", ash - 10), ("Birch", birch)]).number
    (found,) = differences_of(first(file))
    assert found.overstatements[0] == 20  # Ten of Ash's are gone, and each is read as Birch's.
    correcting.correct(file, entry, "A stack was missed", [("Ash", ash), ("Birch", birch)])
    assert first(file).verdict == "confirmed" and flags_of(first(file))


def test_batches_found_mixed_are_counted_and_compared_together(path):
    file = elections.batch_totals(path)
    mixed, *pulls = drawn(file, size=5)
    other = min(set(range(1, 21)) - {mixed.number, *(pull.number for pull in pulls)})
    for pull in pulls:
        record_batch(file, pull.draw, list(batch_paper(pull.number).items()))
    ash = batch_paper(mixed.number)["Ash"] + batch_paper(other)["Ash"] - 3
    given = [("Ash", ash), ("Birch", 100 - ash)]
    entry = record_batch(file, mixed.draw, given, mixed_with=[f"Box {other}"]).number
    (found,) = differences_of(first(file))
    assert found.overstatements[0] == 6 and found.read.mixed_with == (other,)
    correcting.correct(file, entry, "Recounted", [("Ash", ash + 1), ("Birch", 99 - ash)])
    (found,) = differences_of(first(file))
    assert found.overstatements[0] == 4


def test_a_batch_list_has_a_column_for_each_candidate_and_shows_no_total(path, office):
    elections.batch_totals(path)
    office("draw")
    office(f"draw --seed {SEEDS[0]} --output pull.csv")
    rows = read_csv("pull.csv")
    assert not any(row[name] for row in rows for name in ("Ash", "Birch", "blank"))
    for row in rows:
        row |= batch_paper(int(row["Batch Name"][4:]))
    write_csv("swapped.csv", [rows[0] | {"Draw": rows[1]["Draw"]}])
    office.refused("record --file swapped.csv", saying="another audit or seed")
    rows[0] |= {"Ash": "not-found", "Birch": ""}
    (contest,) = office.record_rows(rows)["contests"]
    assert (contest["verdict"], contest["differences"]["over"]) == ("continue", 1)
    assert contest["candidates"][0]["sampled"] == sum(row["Ash"] for row in rows[1:])
