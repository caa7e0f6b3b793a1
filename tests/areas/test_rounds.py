"""Rounds in an audit whose sets share areas."""

import pytest

from audit.errors import AuditError
from audit.findings.areas import area_progress, extra_readings
from audit.findings.figures import all_figures
from audit.ledger import events
from audit.workflow import correcting, drawing
from audit.workflow.all_sets import draw_all
from audit.workflow.areas import area_list, choose_boards, record_errand
from audit.workflow.hand_counts import hand_count
from audit.workflow.papers import area_sheet
from audit.workflow.pull_lists import record_file
from audit.workflow.recording import record_tally
from tests.areas.states import COUNTIES, paper, state
from tests.office import SEEDS, read_csv, write_csv


@pytest.fixture
def file(office):
    return state(office.location)


def rolled(file, size=40, **how):
    draw_all(file, size=size, every_area=how.pop("every_area", False))
    return draw_all(file, seed=SEEDS[len(file.current().sets[0].rounds)], **how)


def errands(file, area):
    with file.reading() as view:
        return area_list(view, view.audit.areas[area])


def read(file, *areas):
    for area in areas:
        for each in errands(file, area):
            record_errand(file, area, each.pull.draw, paper(each.pull), number=each.pull.number)


def progress(file):
    with file.reading() as view:
        return {each.area.name: each for each in area_progress(view.audit, view.all_pulls())}


def test_one_roll_fills_every_set_and_an_area_reads_each_ballot_once(file):
    governor, sheriff = rolled(file)
    assert governor.round.seed == sheriff.round.seed
    north = errands(file, "North")
    drawn = [pull for each in (governor, sheriff) for pull in each.pulls if pull.area == "North"]
    assert len({pull.draw for pull in drawn}) == len(drawn) > len(north)
    assert sorted(each.pull.in_area for each in north) == sorted({pull.in_area for pull in drawn})
    read(file, "North")
    assert [each.sampled for each in all_figures(file.current())] == [0, 40]
    assert [name for name, each in progress(file).items() if each.late] == [
        a for a in ("South", "Isle") if errands(file, a)
    ]
    read(file, "South", "Isle")
    figures = all_figures(file.current())
    assert [(each.sampled, each.verdict) for each in figures] == [(40, "confirmed")] * 2
    # A draw counts only for the set that drew it.
    assert figures[0].votes_read["Ash"] == sum(bool(p.in_area % 5) for p in governor.pulls)
    assert progress(file)["North"].read == len(north)


def test_a_seed_is_shared_only_by_rounds_that_were_fixed_before_it(file):
    drawing.draw(file, size=9, set_name="Governor")
    drawing.draw(file, seed=SEEDS[0], set_name="Governor")
    draw_all(file, size=9)
    with pytest.raises(AuditError, match="used before"):
        draw_all(file, seed=SEEDS[0])
    with pytest.raises(AuditError, match="used before"), file.writing() as writer:
        writer.log(events.Seed(set=2, round=1, seed=SEEDS[0], missing=(), shared=True))


def test_a_shared_seed_is_corrected_in_every_set_or_in_none(file):
    rolled(file, boards_per_area=2)
    entry = file.current().sets[1].rounds[0].opening.number
    correcting.correct_seed(file, entry, "Mistyped", SEEDS[7], none_pulled=True)
    assert [each.rounds[0].seed for each in file.current().sets] == [SEEDS[7]] * 2
    assert {each.pull.board for each in errands(file, "North")} == {101, 102}


def test_boards_stay_in_their_area_and_a_shared_ballot_goes_to_one(file):
    rolled(file, boards_per_area=3)
    for number, area in enumerate(COUNTIES, 1):
        for errand in errands(file, area):
            assert {each.pull.board // 100 for each in errand.draws} == {number}
            assert len({each.pull.board for each in errand.draws}) == 1
    south = errands(file, "South")[0].pull
    record_errand(file, "South", south.draw, paper(south))
    choose_boards(file, "North", 5)
    assert {each.pull.board for each in errands(file, "North")} == set(range(101, 106))
    with pytest.raises(AuditError, match="has entries"):
        choose_boards(file, "South", 2)
    read(file, "North")


def test_an_areas_list_goes_out_and_comes_back_for_all_its_sets(file, office):
    rolled(file)
    for name in ("Isle", "North", "South"):
        with file.reading() as view:
            (office.folder / "list.csv").write_bytes(
                area_sheet(view, [view.audit.areas[name]]).as_csv()
            )
        rows = read_csv("list.csv")
        for row, errand in zip(rows, errands(file, name), strict=True):
            assert row["Area"] == name and ("Sheriff" in row) == (name == "North")
            row |= {contest: marks[0] for contest, marks in paper(errand.pull).items()}
        if rows:
            write_csv("list.csv", rows)
            with pytest.raises(AuditError, match="another area"):
                record_file(
                    file, office.folder / "list.csv", area="South" if name == "North" else "North"
                )
            assert record_file(file, office.folder / "list.csv").ballots == len(rows)
            assert record_file(file, office.folder / "list.csv", area=name).skipped == len(rows)
    assert [each.sampled for each in all_figures(file.current())] == [40, 40]


def test_a_ballot_not_found_is_not_found_in_every_set(file):
    rolled(file)
    shared = next(each for each in errands(file, "North") if len(each.draws) == 2)
    record_errand(file, "North", shared.pull.draw, {"Sheriff": ("not-found",)})
    for ballot_set, (_, _, pull) in zip(file.current().sets, shared.draws, strict=True):
        assert list(ballot_set.rounds[0].marks_on(pull.draw).values()) == [("not-found",)]


def test_a_tally_names_its_area(file):
    rolled(file)
    size = len(errands(file, "South"))
    with pytest.raises(AuditError, match="adds up to"):
        record_tally(file, [("Ash", size + 1)], area="South")
    assert record_tally(file, [("Ash", size)], area="South").data.board == 201
    assert not progress(file)["South"].late


def test_extra_ballots_are_read_in_every_area_and_count_towards_no_risk(file):
    governor, _ = rolled(file, size=2, every_area=True)
    assert {pull.area for pull in governor.pulls} == set(COUNTIES) and governor.round.extras
    idle = next(
        pull.area for pull in governor.pulls if pull.draw not in governor.round.sample_draws
    )
    with pytest.raises(AuditError, match="extra ballot"):
        record_tally(file, [("Ash", 1)], contest="Governor", area=idle)
    read(file, *COUNTIES)
    figures = all_figures(file.current())[0]
    assert figures.sampled == figures.tallies[0].size == 2
    assert len(list(extra_readings(figures.ballot_set))) == len(governor.round.extras)
    rolled(file, size=5)
    draws = [draw for each in file.current().sets for read in each.rounds for draw in read.draws]
    assert len(set(draws)) == len(draws)


def test_a_hand_count_is_the_sum_of_its_areas_and_names_those_missing(file, office):
    def count(area, ash, birch, **more):
        return hand_count(
            file, [("Ash", ash), ("Birch", birch)], contest="Governor", area=area, **more
        )

    entry = count("North", 10, 90).number
    assert "waits for South and Isle" in office.contest("Governor")["statement"]
    for refused, saying in (
        (lambda: count("North", 90, 10), "is in entry"),
        (lambda: count(None, 200, 110), "is in entry"),
        (lambda: count("South", 150, 5, ballots=200), "do not add up"),
        (lambda: count("South", 1500, 50), "the 200 that"),
    ):
        with pytest.raises(AuditError, match=saying):
            refused()
    count("South", 150, 55, ballots=205)
    count("Isle", 0, 5)
    # South's five too many do not make up for the five that Isle lacks.
    outcome = all_figures(file.current())[0].hand_count
    assert (outcome.votes, outcome.not_found, outcome.confirmed) == (
        {"Ash": 160, "Birch": 150},
        5,
        True,
    )
    correcting.correct(file, entry, "Recounted", [("Ash", 7), ("Birch", 93)])
    assert office.contest("Governor")["verdict"] == "not-confirmed"
    correcting.void(file, entry, "Another county's sheet")
    assert progress(file)["North"].counts_awaited == ("Governor",)
