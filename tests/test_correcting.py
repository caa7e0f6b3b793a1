import pytest

from tests.office import SEED, SEEDS


def test_figures_follow_the_correction_and_the_old_entry_is_kept(official):
    official.seeded(100)
    entry = official.json("record Ash=54 Birch=46 --by Clerk")["entry"]
    official.refused(f"correct {entry} Ash=65 Birch=35", saying="--reason")
    official.refused(f"correct {entry} --reason ' ' Ash=65 Birch=35", saying="--reason")
    official.refused(f"correct {entry} --reason r Ash=65 Birch=30", saying="keeps that size")
    told = official(f"correct {entry} --reason Miscounted --by Deputy Ash=65 Birch=35")
    assert "Confirmed" in told and "the risk stood at 100%" in told
    log = official("log")
    assert all(each in log for each in ("Ash 54", "Ash 65", "Clerk", "Deputy", "Miscounted"))
    official("report")
    assert "the risk stood at 100%" in (official.folder / "report.html").read_text()


def test_a_correction_can_take_a_confirmation_away(official):
    official.seeded(100)
    entry = official.json("record Ash=65 Birch=35")["entry"]
    again = official.json(f"correct {entry} --reason r Ash=35 Birch=65")
    assert again["contests"][0]["verdict"] == "continue"
    official(f"correct {again['entry']} --reason r Ash=50 Birch=50")
    assert official.contest()["candidates"][0]["sampled"] == 50


def test_a_correction_inside_an_open_round_is_not_flagged(official):
    official.seeded(100)
    entry = official.json("record Ash=56")["entry"]
    official(f"correct {entry} --reason r Ash=65")
    assert official.json("record Birch=35")["contests"][0]["flags"] == []


def test_void_reopens_only_the_last_round_for_the_same_ballots(official):
    rows = official.seeded(100)
    entry = official.json("record Ash=55 Birch=45")["entry"]
    assert official.json(f"correct {entry} --void --reason r")["open_round"]["size"] == 100
    official.refused(f"correct {entry} --void --reason r", saying="is void")
    official.refused("draw --size 50", saying="fixed at 100")
    official.refused("draw --cancel", saying="must be finished")
    assert [str(b["draw"]) for b in official.json("draw")["ballots"]] == [r["Draw"] for r in rows]
    entry = official.json("record Ash=55 Birch=45")["entry"]
    official.seeded(100, seed=SEEDS[0])
    official.refused(f"correct {entry} --void --reason r", saying="only the last round")
    assert official.json("record Ash=75 Birch=25")["contests"][0]["flags"]


@pytest.mark.parametrize("entry", [1, 99])
def test_the_set_up_cannot_be_corrected(official, entry):
    official.refused(f"correct {entry} --void --reason r", saying="cannot be corrected")


def test_an_uncommitted_round_follows_its_corrected_tally(unseeded):
    entry = unseeded.json("record Ash=120 Birch=8")["entry"]
    unseeded.refused(f"correct {entry} --reason r Ash=12", saying="Half a tally")
    unseeded.refused(f"correct {entry} --reason r Ash=1200 Birch=8", saying="ballots left")
    assert (
        unseeded.json(f"correct {entry} --reason r Ash=12 Birch=8")["contests"][0]["sampled"] == 20
    )


def test_only_an_uncommitted_size_can_be_corrected(unseeded):
    unseeded("record Ash=12 --size 200")
    assert unseeded.json("correct 2 --reason r --size 20")["open_round"]["size"] == 20
    unseeded.refused("correct 2 --reason r --size 12", saying="would close the round")
    unseeded.refused("draw --size 12", saying="--size with `audit correct 2`")
    unseeded("record Birch=8")
    unseeded("draw --size 30")
    unseeded.refused("correct 6 --reason r --size 20", saying="keeps that size")


def test_one_ballot_can_be_corrected(shared_sample):
    rows = [row | {"Mayor": "Ash", "Levy": "Yes"} for row in shared_sample.seeded(3)]
    entry = shared_sample.record_rows(rows)["entry"]

    def leaders():
        return [
            each["candidates"][0]["sampled"] for each in shared_sample.json("status")["contests"]
        ]

    shared_sample.refused(f"correct {entry} --reason r No", saying="--contest")
    shared_sample.refused(f"correct {entry} --reason r --contest Levy No=2", saying="one ballot")
    shared_sample(f"correct {entry} --reason r --contest Levy No=1")
    assert leaders() == [3, 2]
    shared_sample(f"correct {entry} --reason r not-found")
    assert leaders() == [2, 2]
    shared_sample(f"correct {entry} --reason 'Turned up' --contest Levy Yes")
    assert leaders() == [2, 3]
    assert len(shared_sample.json("log --draw", rows[-1]["Draw"])["entries"]) == 4


def test_a_contest_cannot_be_confirmed_while_it_lacks_anothers_lost_ballots(shared_sample):
    shared_sample.seeded(40)
    mayor = shared_sample.json("record --contest Mayor Ash=35 Birch=5")["entry"]
    levy = shared_sample.json("record --contest Levy Yes=20 No=20")["entry"]
    shared_sample(f"correct {levy} --reason r Yes=20 No=19 not-found=1")
    assert shared_sample.contest("Mayor")["verdict"] == "continue"
    shared_sample.refused("draw", saying="not found")
    shared_sample(f"correct {mayor} --reason r Ash=34 Birch=5 not-found=1")
    assert shared_sample.contest("Mayor")["verdict"] == "confirmed"


def test_a_seed_is_corrected_only_before_any_entry_and_both_are_shown(official):
    before = official.seeded(40, "--boards 2")
    fix = f"correct 3 --reason Mistyped --seed {SEEDS[0]}"
    official.refused(fix, saying="--none-pulled")
    official.refused(f"correct 3 --reason r --seed {SEED} --none-pulled", saying="used before")
    official.refused("correct 3 --reason r --void", saying="cannot be voided")
    official(f"{fix} --none-pulled")
    after = official.json("draw")["ballots"]
    assert [each["position"] for each in after] != [int(row["Ballot Number"]) for row in before]
    (flag,) = official.contest()["flags"]
    assert SEED in flag and SEEDS[0] in flag
    entry = official.json("record --board 1", f"Ash={sum(b['board'] == 1 for b in after)}")["entry"]
    official(f"correct {entry} --void --reason r")
    official.refused(f"correct 3 --reason r --seed {SEEDS[1]} --none-pulled", saying="seed stands")


def test_a_hand_count_overrides_a_confirmation(unseeded):
    unseeded("record Ash=60 Birch=10")
    assert unseeded.json("hand-count")["contests"][0]["verdict"] == "hand-count"
    unseeded.refused("record Ash=90 Birch=1", saying="by hand")
    unseeded.refused("draw --size 5 --contest Contest", saying="by hand")
    unseeded.refused("hand-count Ash=400", saying="Birch")
    unseeded.refused("hand-count Ash=600 Birch=600 --ballots 1000", saying="more than")
    assert "overturns" in unseeded("hand-count Ash=400 Birch=600")
    assert (unseeded.contest()["verdict"], unseeded.contest()["risk"]) == ("not-confirmed", 1)
    unseeded.refused("hand-count Ash=600 Birch=400", saying="audit correct")


@pytest.mark.parametrize(
    ("totals", "verdict", "saying"),
    [
        ("Ash=501 Birch=499", "confirmed", "1,000 ballots"),
        ("Ash=500 Birch=500", "not-confirmed", "tie"),
        ("Ash=501 Birch=490 --ballots 1000", "confirmed", "1,000 ballots"),
        ("Ash=501 Birch=490", "confirmed", "Another 9"),
        ("Ash=495 Birch=490", "not-confirmed", "Another 15"),
        ("Ash=495 Birch=490 blank=15", "confirmed", "1,000 ballots"),
        ("Ash=495 Birch=490 undecided=15 --ballots 1000", "not-confirmed", "Another 15"),
        ("Ash=510 Birch=495", "confirmed", "5 more"),
        ("Ash=505 Birch=500 --ballots 1005", "confirmed", "5 more"),
        ("Ash=503 Birch=497 undecided=10 --ballots 1010", "not-confirmed", "Another 10"),
        ("Ash=503 Birch=497 undecided=10", "not-confirmed", "10 more"),
        ("Ash=400 Birch=100 write-in=500", "not-confirmed", "by person"),
    ],
)
def test_the_hand_count_decides(unseeded, totals, verdict, saying):
    contest = unseeded.json(f"hand-count {totals}")["contests"][0]
    assert contest["verdict"] == verdict and saying in contest["statement"]


def test_a_two_way_hand_count_needs_half_of_all_the_ballots(office):
    office("init --winner A --ballots 100")
    office("hand-count A=45 Other=5 blank=50 --ballots 100")
    assert office.contest()["verdict"] == "not-confirmed"


def test_a_hand_count_can_be_corrected_or_voided(unseeded):
    entry = unseeded.json("hand-count Ash=400 Birch=600")["entry"]
    contest = unseeded.json(f"correct {entry} --reason r Ash=600 Birch=400")["contests"][0]
    assert (contest["verdict"], contest["risk"]) == ("confirmed", 0) and contest["flags"]
    assert (
        unseeded.json(f"correct {entry} --reason r --void")["contests"][0]["verdict"]
        == "hand-count"
    )


def test_an_open_round_goes_on_without_the_contest_being_counted(shared_sample):
    shared_sample.seeded(40)
    shared_sample("hand-count --contest Levy")
    assert shared_sample.json("record Ash=35 Birch=5")["open_round"] is None
    assert shared_sample.contest("Mayor")["verdict"] == "confirmed"
    assert shared_sample.contest("Levy")["sampled"] == 0


def test_a_surplus_that_decides_a_hand_count_must_be_stated_and_never_confirms(unseeded):
    unseeded.refused("hand-count Ash=540 Birch=490 blank=30", saying="--ballots")
    unseeded.refused("hand-count Ash=540 Birch=490 blank=30 --ballots 1060", saying="counted twice")
    (contest,) = unseeded.json("hand-count Ash=490 Birch=540 blank=30 --ballots 1060")["contests"]
    assert "60 more ballots than were expected" in contest["statement"]


def test_a_corrected_hand_count_keeps_the_ballots_that_were_stated(unseeded):
    entry = unseeded.json("hand-count Ash=480 Birch=470 blank=50 --ballots 1000")["entry"]
    unseeded(f"correct {entry} --reason r Ash=520 Birch=450")
    assert unseeded.contest()["verdict"] == "confirmed"


@pytest.mark.parametrize("command", ["hand-count", "record"])
@pytest.mark.parametrize("totals", ["A=52 B=48", "B=52 A=48"])
def test_a_reported_tie_has_no_winner_to_confirm(office, command, totals):
    office("init --reported A=50 --reported B=50 --ballots 100")
    (contest,) = office.json(f"{command} {totals}")["contests"]
    assert (contest["verdict"], contest["risk"]) == ("not-confirmed", 1)
    assert totals.replace(" ", " and ").replace("=", " ") in contest["statement"]


def test_a_lost_ballot_can_be_reconciled_between_a_tally_and_a_list(shared_sample):
    rows = shared_sample.seeded(6)
    tally = shared_sample.json("record --contest Mayor Ash=3 Birch=2 not-found=1")["entry"]
    rows = [row | {"Levy": "Yes" if i else "not-found"} for i, row in enumerate(rows)]
    ballot = shared_sample.record_rows(rows)["entry"]
    shared_sample(f"correct {tally} --reason r Ash=3 Birch=1 not-found=2")
    shared_sample.refused("draw", saying="not found")
    shared_sample(f"correct {ballot} --reason r not-found")
    assert shared_sample.json("draw")["round"] == 2
