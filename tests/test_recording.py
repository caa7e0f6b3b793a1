import pytest

from tests.office import SEEDS, write_csv

COUNCIL = (
    "init --reported Ash=700 --reported Birch=600 --reported Cedar=200 --seats 2 --ballots 1000"
)


@pytest.mark.parametrize(
    ("tally", "saying"),
    [
        ("Ash=-1 Birch=3", "not a count"),
        ("Ash=1.5 Birch=3", "not a count"),
        ("Ash=1e2 Birch=3", "not a count"),
        ("Ash=900 Birch=101", "1,000 ballots left"),
        ("Ash=3 Cedar=1", '"Ash", "Birch"'),
        ("Ash=3 ASH=1 Birch=1", "counted twice"),
        ("Ash 3", "NAME=COUNT"),
        ("Ash=0 Birch=0", "no ballots"),
        ("", "no ballots"),
        ("Ash=112", "Half a tally"),
        ("Ash=112 blank=3", "Half a tally"),
        ("Ash+blank=1 Ash=1 Birch=0", "cannot go with"),
        ("Ash=6 Birch=6 --size 10", "adds up to 12"),
        ("Ash=6 Birch=6 --board 2", "no board 2"),
    ],
)
def test_a_bad_tally_changes_nothing(unseeded, tally, saying):
    unseeded.refused(f"record {tally}", saying=saying)


def test_names_match_whatever_their_case_spacing_or_accents(office):
    office("init --reported 'Siân Ó Ash=60' --reported 'Jo Birch=40' --ballots 100")
    office("record 'SIAN  o ash=3' birch=2 Not-Found=1")
    assert [each["sampled"] for each in office.contest()["candidates"]] == [3, 2]


def test_entries_add_up_and_no_figure_moves_until_the_round_closes(unseeded):
    unseeded("draw --size 100")
    before = unseeded.contest()
    assert "risk" not in unseeded("record Ash=70").lower()
    status = unseeded.json("status")
    assert status["contests"] == [before]
    assert [status["open_round"][key] for key in ("number", "size", "recorded")] == [1, 100, 70]
    unseeded.refused("record Birch=31", saying="30 ballots to enter")
    assert unseeded.json("record Birch=30")["contests"][0]["verdict"] == "confirmed"


def test_a_stated_size_leaves_a_round_open_and_uncommitted(office):
    office("init --winner A --ballots 50000")
    assert office.json("record A=112 --size 200")["open_round"]["recorded"] == 112
    office.refused("record Other=88 --size 88", saying="its size is 200")
    assert office.json("record Other=88")["contests"][0]["risk"] == 1


def test_a_tally_typed_twice_needs_again(unseeded):
    entry = unseeded.json("record Ash=12 Birch=8")["entry"]
    unseeded.refused("record birch=8 ash=12 blank=0", saying=f"Entry {entry} is the same")
    assert unseeded.json("record Ash=12 Birch=8 --again")["contests"][0]["sampled"] == 40


def test_two_way_outcomes_are_other(office):
    office("init --winner A --ballots 1000")
    office("record A=9 Other=1 blank=1 overvote=1 write-in=1 absent=1 A+Other=1")
    assert [each["sampled"] for each in office.contest()["candidates"]] == [9, 6]


@pytest.mark.parametrize("outcome", ["not-found", "undecided"])
def test_a_ballot_not_found_is_the_losers_in_risk_and_plan(office, outcome):
    seen = []
    for db, tally in (("a.db", f"A=30 B=8 {outcome}=2"), ("b.db", "A=30 B=10")):
        office(f"--db {db} init --reported A=600 --reported B=400 --ballots 1000 --risk-limit 1%")
        risk = office.json(f"--db {db} record {tally}")["contests"][0]["risk"]
        plan = office.json(f"--db {db} plan --chance 90%")["contests"][0]
        seen.append((risk, plan["rounds"][0]["size"]))
    assert seen[0] == seen[1]


def test_write_ins_can_stop_a_confirmation(office):
    office("init --reported A=3000 --reported B=1000 --ballots 10000")
    office("draw --size 100")
    assert office.json("record A=30 B=10 write-in=60")["contests"][0]["verdict"] == "continue"


def test_a_loser_with_no_votes_neither_shrinks_the_sample_nor_ends_the_audit(office):
    sizes = []
    for votes in (0, 1):
        db = f"--db {votes}.db"
        office(f"{db} init --reported A=1000 --reported B=900 --reported C={votes} --ballots 2000")
        sizes.append(office.json(f"{db} draw")["size"])
    assert sizes[0] == pytest.approx(sizes[1], rel=0.03)
    office("init --reported A=1000 --reported B=0 --ballots 1000")
    assert office.json("record A=1 B=0")["contests"][0]["verdict"] == "continue"
    assert office.json("record A=40 B=1 not-found=1")["contests"][0]["verdict"] == "confirmed"


def test_a_published_method_says_when_it_cannot_finish(office):
    office("init --reported A=1000 --reported B=0 --ballots 1000 --method bravo")
    assert "cannot finish" in office("record A=40 B=1")


def test_a_near_miss_plans_a_modest_round(office):
    office("init --reported A=27500 --reported B=22500 --ballots 50000")
    office("draw --size 901")
    assert office.json("record A=476 B=425")["contests"][0]["risk"] == pytest.approx(0.054538628)
    assert office.json("draw")["size"] < 901


def test_votes_cannot_pass_for_ballots(office):
    office(COUNCIL)
    office.refused("record Ash=35 Birch=30 Cedar=10", saying="--size")
    office.refused("record Ash=35 Birch=30 Cedar=10 --size 50", saying="adds up to 75")
    office.refused("record Ash=20 Birch=20 --size 50", saying="adds up to 40")
    office("record Ash+Birch=30 Ash=5 Cedar=10 Ash+Birch+Cedar=2 blank=3 --size 50")
    assert [each["sampled"] for each in office.contest()["candidates"]] == [35, 30, 10]
    assert "Ash + Birch + Cedar 2" in office("log")


def test_an_invalid_write_in_alone_is_dropped(office):
    office(COUNCIL)
    office("record Ash+Birch+invalid-write-in=2 Ash+Birch+write-in=3 --size 5")
    assert [each["sampled"] for each in office.contest()["candidates"]] == [2, 2, 0]


def test_as_many_votes_as_ballots_is_no_hand_count(office):
    office(
        "init --reported A=9 --reported B=8 --reported C=7 --seats 2 --ballots 20",
    )
    contest = office.json("record A+B=4 A+C=3 B+C=3 --size 10")["contests"][0]
    assert (contest["verdict"], contest["risk"]) == ("continue", 1)


@pytest.mark.parametrize(
    ("rest", "verdict", "risk"),
    [
        ("A=21 B=39", "confirmed", 0),
        ("A=20 B=40", "not-confirmed", 1),
        ("A=0 B=60", "not-confirmed", 1),
    ],
)
def test_with_every_ballot_read_the_count_decides(office, rest, verdict, risk):
    office("init --reported A=70 --reported B=30 --ballots 100")
    assert office.json("record A=30 B=10")["contests"][0]["verdict"] == "confirmed"
    contest = office.json(f"record {rest}")["contests"][0]
    assert (contest["verdict"], contest["risk"]) == (verdict, risk)


def test_a_boards_tally_is_its_whole_share_once(official):
    rows = official.seeded(40, "--boards 2")
    first = sum(row["Audit Board"] == "1" for row in rows)
    official.refused(f"record Ash={first}", saying="--board")
    official.refused(f"record Ash={first - 1} --board 1", saying="blanks, overvotes")
    entry = official.json(f"record Ash={first} --board 1")["entry"]
    official.refused(f"record Ash={first} --board 1 --again", saying=f"entry {entry}")
    write_csv("one.csv", [rows[0] | {"Mayor": "Ash"}])
    official.refused("record --file one.csv", saying="entered by tally")
    official.record_rows([rows[-1] | {"Mayor": "Ash"}])
    official.refused(f"record Ash={40 - first} --board 2", saying="entered by ballot")
    official.refused("draw --boards 3", saying="has entries")


def test_a_round_closes_only_with_every_contest(shared_sample):
    shared_sample.seeded(40)
    shared_sample.refused("record Ash=40", saying="--contest")
    status = shared_sample.json("record --contest Mayor Ash=39 not-found=1")
    assert status["open_round"] and status["contests"][0]["sampled"] == 0
    shared_sample.refused("record --contest Levy Yes=40", saying="not found in every contest")
    assert shared_sample.json("record --contest Levy Yes=39 not-found=1")["open_round"] is None


@pytest.mark.parametrize("typed_too", [False, True])
def test_ballots_that_the_manifest_lacks_count_as_not_found(office, typed_too):
    office.manifest(800)
    office("init --reported A=800 --reported B=100 --manifest manifest.csv --ballots 1000")
    rows = office.seeded(50)
    lost = sum(row["Contest"] == "not-found" for row in rows)
    assert lost == sum(each["number"] > 800 for each in office.json("draw")["ballots"]) > 0
    office.refused("record A=50", saying=f"{50 - lost} ballots to enter")
    office(f"record A={50 - lost} not-found={lost * typed_too}")
    office("--db b.db init --reported A=800 --reported B=100 --ballots 1000")
    office("--db b.db draw --size 50")
    same = office.json(f"--db b.db record A={50 - lost} not-found={lost}")["contests"][0]
    assert office.contest()["risk"] == same["risk"]


def test_a_pull_list_can_be_recorded_in_stages(official):
    rows = official.seeded(10)
    write_csv("empty.csv", rows)
    official.refused("record --file empty.csv", saying="no readings")
    rows[:4] = [row | {"Mayor": "ash"} for row in rows[:4]]
    assert official.record_rows(rows)["open_round"]["recorded"] == 4
    write_csv("other.csv", [rows[0] | {"Mayor": "Birch"}])
    official.refused("record --file other.csv", saying="audit correct 4")
    rows[4:] = [row | {"Mayor": "Undervote"} for row in rows[4:]]
    assert official.record_rows(rows[::-1])["contests"][0]["sampled"] == 10
    assert "Skipped 10" in official("record --file filled.csv")
    assert official.contest()["sampled"] == 10


def test_every_bad_row_is_named_and_nothing_is_recorded(official):
    earlier = official.seeded(5)
    official("record Ash=3 Birch=2")
    rows = [row | {"Mayor": "Ash"} for row in official.seeded(10, seed=SEEDS[0])]
    rows[1]["Mayor"] = "Cedar"
    rows[3]["Draw"] = "99"
    rows[5]["Ballot Number"] = "77"
    rows[6]["Draw"] = "6.5"
    write_csv("bad.csv", [*rows, rows[0], earlier[0] | {"Mayor": "Ash"}])
    told = official.refused("record --file bad.csv", saying="Nothing was recorded")
    assert [n for n in range(1, 15) if f"bad.csv, row {n}:" in told] == [3, 5, 7, 8, 12, 13]


def test_a_batch_name_that_a_spreadsheet_mangled_does_no_harm(official):
    rows = [row | {"Batch Name": "08/03/2009", "Mayor": "Ash"} for row in official.seeded(10)]
    assert official.record_rows(rows)["open_round"] is None


def test_not_found_in_one_column_fills_the_others_but_never_drops_a_mark(shared_sample):
    rows = shared_sample.seeded(2)
    shared_sample.record_rows([rows[1] | {"Mayor": "Ash"}])
    write_csv("late.csv", [rows[1] | {"Levy": "not-found"}])
    shared_sample.refused("record --file late.csv", saying="audit correct")
    rows[0] |= {"Mayor": "Ash", "Levy": "not found", "Notes": "Bag was sealed"}
    rows[1] |= {"Mayor": "Ash", "Levy": "Yes", "Notes": ""}
    write_csv("both.csv", rows)
    shared_sample.refused("record --file both.csv", saying="Mayor has a reading")
    rows[0] |= {"Mayor": ""}
    mayor, levy = shared_sample.record_rows(rows)["contests"]
    assert mayor["candidates"][0]["sampled"] == levy["candidates"][0]["sampled"] == 1
    assert "Bag was sealed" in shared_sample("log")


def test_the_same_ballots_typed_another_way_need_again(office):
    office("init --winner A --ballots 50000")
    office("record A=115 --size 200")
    office("record Other=85")
    office.refused("record A=115 Other=82 blank=3", saying="Round 1 is the same")


@pytest.mark.parametrize("name", ["Jo Birch Jr.", "Birch, Jo", "BIRCH Jo"])
def test_a_surname_will_do_however_the_name_is_written(office, name):
    office("init --reported Ash=60 --ballots 100 --reported", f"{name}=40")
    assert office.json("record ash=3 birch=2")["contests"][0]["candidates"][1]["sampled"] == 2
