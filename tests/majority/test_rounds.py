import pytest

import audit
from tests.majority.parliaments import SEATS, as_sorted, count, read_round, results, seeded, set_up
from tests.office import SEEDS, read_csv


def all_for_birch_in(*seats):
    return lambda row: f"Birch of {row['Area']}" if row["Area"] in seats else as_sorted(row)


@pytest.mark.parametrize("office", ["sqlite", "postgresql"], indirect=True)
def test_a_whole_audit_confirms_the_majority_and_no_seat(office):
    set_up(office)
    contest = read_round(office)
    assert contest["verdict"] == "confirmed"
    assert contest["statement"].startswith("Confirmed: Ash won at least 4 of the 7 seats.")
    assert "No single seat is confirmed." in contest["statement"]
    assert "Confirmed" not in office("status --area North").partition("\n\n")[2]
    office("export evidence")
    checked = office.json("verify evidence")
    assert checked["complete"]
    assert [each["verdict"] for each in checked["contests"]] == ["confirmed"]
    office.refused("draw", saying="has its verdict")


def test_the_dice_come_after_the_size(office):
    set_up(office)
    office.refused(f"draw --seed {SEEDS[0]}", saying="must be fixed before")
    office.refused(f"draw --size 20 --seed {SEEDS[0]}", saying="must be fixed before")
    office("draw --size 20")
    office.refused("draw --size 21", saying="fixed at 20")
    office.refused("draw --seed 11111111111111111111", saying="dice would not")
    office("draw --cancel")
    assert len(seeded(office, "--size 12")) == 12
    office.refused("draw --cancel", saying="must be finished")
    office.refused(f"draw --seed {SEEDS[7]}", saying="has its seed")


def test_a_seed_serves_once(office):
    set_up(office)
    read_round(office, size="--size 3")
    office("draw")
    office.refused(f"draw --seed {SEEDS[1]}", saying="used before")


def test_draws_are_numbered_as_one_list_and_rounds_keep_their_numbers_in_every_seat(office):
    set_up(office)
    read_round(office, size="--size 1")
    rows = seeded(office, "--size 20")
    assert sorted(int(row["Draw"]) for row in rows) == list(range(2, 22))
    for row in rows:
        said = office(f"record --draw {row['Draw']}", as_sorted(row))
        assert "Round 2" in said
    assert office.contest()["sampled"] == 21


def test_each_seat_has_its_own_list_and_the_risk_waits_for_them_all(office):
    set_up(office)
    areas = sorted({row["Area"] for row in seeded(office)})
    for area in areas:
        assert (office.contest()["risk"], office.contest()["sampled"]) == (1, 0)
        office(f"draw --area {area} --output {area}.csv")
        own = read_csv(f"{area}.csv")
        assert {row["Area"] for row in own} == {area}
        office.record_rows([row | {"Vote": as_sorted(row)} for row in own])
    assert office.contest()["verdict"] == "confirmed"


def test_a_name_from_another_seat_is_refused(office):
    set_up(office)
    row = seeded(office)[0]
    office.refused(f"record --draw {row['Draw']} 'Ash of Hill'", saying="Ash of Hill")


def test_a_seat_cannot_be_sampled_by_itself(office):
    set_up(office)
    office.refused("draw --set North --size 30", saying="--set cannot go with")
    office.refused("record --area North Ash=30 Birch=0 Cedar=0", saying="")


def test_two_wrong_seats_stop_it_and_are_named_to_count(office):
    set_up(office)
    wrong = all_for_birch_in("East", "West")
    for _ in range(8):
        contest = read_round(office, wrong)
        assert contest["verdict"] != "confirmed"
        if contest["to_count"]:
            break
    assert {"East", "West"} & set(contest["to_count"])
    assert "by hand" in office("status")


def test_hand_counts_alone_can_settle_it_either_way(office):
    set_up(office)
    for seat in ("North", "South", "East"):
        count(office, seat, **SEATS[seat])
    count(office, "Harbour", Ash=440, Birch=460, Cedar=100)
    assert office.contest()["verdict"] == "continue"
    count(office, "West", **SEATS["West"])
    contest = office.contest()
    assert (contest["verdict"], contest["risk"]) == ("confirmed", 0)
    entry = len(office.json("log")["entries"])
    totals = ["Ash of West=380", "Birch of West=520", "Cedar of West=100", "blank=10"]
    office(f"correct {entry} --reason Swapped", *totals)
    contest = office.contest()
    assert (contest["verdict"], contest["risk"]) == ("not-confirmed", 1)
    assert "West and Harbour" in contest["statement"]


def test_hand_counts_that_lose_the_majority_override_a_confirmation(office):
    set_up(office)
    assert read_round(office)["verdict"] == "confirmed"
    count(office, "Harbour", Ash=440, Birch=460, Cedar=100)
    assert office.contest()["verdict"] == "confirmed"
    count(office, "West", Ash=450, Birch=450, Cedar=100)
    assert office.contest()["verdict"] == "not-confirmed"


def test_a_seat_that_a_partner_turns_out_to_have_won_is_still_held(office):
    set_up(office, parties="--majority Ash --majority Birch --needed 6")
    count(office, "Harbour", Ash=440, Birch=460, Cedar=100)
    counted = {each["name"]: each["hand_count"] for each in office.contest()["by_seat"]}
    assert counted["Harbour"] == "won"
    assert office.contest()["verdict"] == "continue"


def test_a_seat_that_is_found_wrong_keeps_its_score(office):
    set_up(office)
    before = read_round(office, all_for_birch_in("West"), "--size 60")["risk"]
    count(office, "West", Ash=380, Birch=520, Cedar=100)
    assert office.contest()["risk"] == before == 1


def test_a_seat_cannot_be_counted_to_escape_its_draws(office):
    set_up(office)
    office("draw")
    said = office.refused("hand-count --area West", saying="may draw ballots in West")
    assert "`audit draw --cancel`" in said
    office(f"draw --seed {SEEDS[1]}")
    office.refused("hand-count --area West", saying="has drawn ballots in West")


def test_a_counted_seat_takes_no_further_stake(office):
    set_up(office)
    count(office, "West", **SEATS["West"])
    assert "West" not in {each["contest"] for each in office.json("draw")["stakes"]}


def test_a_seed_is_corrected_once_in_every_seat_and_stands_beside_the_verdict(office):
    set_up(office)
    first = seeded(office)
    entry = len(office.json("log")["entries"])
    said = office(f"correct {entry} --reason Mistyped --none-pulled --seed {SEEDS[9]}")
    assert "For the new one, run `audit draw --output pull.csv`." in said
    office.refused(f"correct {entry} --reason X --none-pulled --seed {SEEDS[8]}", saying="once")
    office("draw --output again.csv")
    rows = read_csv("again.csv")
    assert rows != first
    contest = office.record_rows([row | {"Vote": as_sorted(row)} for row in rows])["contests"][0]
    assert SEEDS[1] in contest["flags"][0]
    office("export evidence")
    assert office.json("verify evidence")["complete"]


def test_a_seed_stands_once_any_seat_has_an_entry(office):
    set_up(office)
    row = seeded(office)[-1]
    entry = len(office.json("log")["entries"])
    office(f"record --draw {row['Draw']}", as_sorted(row))
    line = f"correct {entry} --reason Mistyped --none-pulled --seed {SEEDS[9]}"
    office.refused(line, saying="its seed stands")


def entry_of(office, draw):
    return office.json(f"log --draw {draw}")["entries"][0]["number"]


def test_a_confirmation_after_a_correction_is_flagged_with_the_risk_before(office):
    set_up(office)
    rows = seeded(office)
    slip = next(row for row in rows if row["Area"] == "West" and "Ash" in row["Batch Name"])
    marks = [row | {"Vote": "Birch of West" if row is slip else as_sorted(row)} for row in rows]
    assert office.record_rows(marks)["contests"][0]["differences"] == {"over": 1, "under": 0}
    assert office.contest()["verdict"] == "continue"
    office(f"correct {entry_of(office, slip['Draw'])} --reason Misread 'Ash of West'")
    contest = office.contest()
    assert contest["verdict"] == "confirmed"
    assert "follows 1 correction" in contest["flags"][0]


def test_only_the_last_round_can_be_reopened(office):
    set_up(office)
    read_round(office, size="--size 2")
    office("draw --size 1")
    office.refused(f"correct {entry_of(office, 1)} --reason X --void", saying="only the last")
    office("draw --cancel")
    office(f"correct {entry_of(office, 1)} --reason X --void")
    assert office.json("status")["open_round"]["recorded"] == 1


def test_seats_with_only_their_totals_are_polled_in_small_rounds(office):
    seats = {f"Seat {n}": {"Ash": 7000, "Birch": 3000} for n in range(5)} | {
        "Hill": {"Ash": 3000, "Birch": 7000}
    }
    set_up(office, "", seats)

    def read(row):
        number = int(row["Ballot Number"])
        party = "Ash" if number <= 7000 else "Birch"
        return f"{party} of {row['Area']}" if number <= 10_000 else "blank"

    while (contest := read_round(office, read))["verdict"] == "continue":
        assert contest["sampled"] < 2000
    assert contest["verdict"] == "confirmed"
    office("export evidence")
    assert office.json("verify evidence")["complete"]


def set_up_ranked(office):
    """North and Hill are ranked. Return the options, and what each paper shows."""
    rankings = {"North": ["Ash>Birch"] * 3 + ["Birch>Ash"] * 4 + ["Cedar>Ash"] * 2 + ["Ash"]}
    rankings["Hill"] = ["Ash>Cedar"] * 4 + ["Birch"] * 4 + ["Cedar>Birch"] * 2
    rankings["South"] = ["Ash"] * 7 + ["Birch"] * 3
    seats = {
        "North": {"Ash": 400, "Birch": 400, "Cedar": 200},
        "Hill": {"Ash": 400, "Birch": 400, "Cedar": 200},
        "South": {"Ash": 700, "Birch": 300},
        "East": {"Ash": 900, "Birch": 100},
    }

    def mark(seat, number):
        ranks = rankings.get(seat, ["Ash"] * 9 + ["Birch"])[number % 10].split(">")
        return ">".join(f"{party} of {seat}" for party in ranks) if number <= 1000 else "blank"

    cards = [
        f"{seat} box,{n},"
        + ",".join(mark(seat, n) if each == seat else "absent" for each in rankings)
        for seat in rankings
        for n in range(1, 1011)
    ]
    office.write("cards.csv", "\n".join(["Batch Name,Ballot Number,North,Hill,South", *cards]))
    boxes = [f"{seat},{seat} box,1010" for seat in seats]
    office.write("manifest.csv", "\n".join(["Constituency,Batch Name,Number of Ballots", *boxes]))
    ranked = "--ranked North=maine --ranked Hill=maine"
    options = f"--manifest manifest.csv --records cards.csv {ranked}"
    set_up(office, options, seats)
    return options, mark


def test_a_ranked_seat_is_planned_alike_from_the_files_and_from_the_audit(office):
    options, _ = set_up_ranked(office)
    from_files = f"plan --results results.csv --majority Ash {options}"
    (before,), (after,) = (office.json(each)["contests"] for each in (from_files, "plan"))
    assert "won 3 of the 4" in before["notes"][0]  # North is level on first choices.
    assert before["advice"] == after["advice"] == "sample"
    assert before["rounds"] == after["rounds"]
    assert before["advised_size"] == len(seeded(office))
    assert "won 3 of the 4" in office(from_files)


def test_seats_may_have_records_be_ranked_or_have_only_totals(office):
    _, mark = set_up_ranked(office)
    assert {each["name"] for each in office.contest()["by_seat"]} == {"North", "South", "East"}
    while office.contest()["verdict"] == "continue":
        read_round(office, lambda row: mark(row["Area"], int(row["Ballot Number"])))
    assert office.contest()["verdict"] == "confirmed"
    assert office.json("verify")["complete"]
    office("export evidence")
    assert not office.json("verify evidence")["complete"]


def test_from_python(office):
    set_up(office)
    opened = audit.open_audit()
    size = opened.plan()["contests"][0]["advised_size"]
    assert opened.draw()["size"] == size
    for ballot in opened.draw(seed=SEEDS[0])["ballots"]:
        opened.record_ballot(ballot["draw"], as_sorted({"Batch Name": ballot["batch"]}))
    assert opened.status()["contests"][0]["verdict"] == "confirmed"


def test_the_demo_runs_a_whole_one(office):
    assert "Confirmed: Ash Party won at least 76 of the 150 seats" in office("demo --majority")
    assert office.json("verify audit-demo-majority/evidence")["complete"]


def test_uk_2024_from_the_two_files_to_verified_evidence(office, data):
    files = [
        data / f"results/uk/HoC-GE2024-results-by-{by}.csv" for by in ("candidate", "constituency")
    ]
    given = [word for path in files for word in ("--results", path)]
    office.refused("init --majority Labour --sorted --bundles 100 --verified", *given, saying="411")
    office("init --majority Lab --sorted --bundles 100 --verified", *given)
    contest = read_round(office)
    assert contest["statement"].startswith("Confirmed: Labour won at least 326 of the 650 seats.")
    assert "verification total" in contest["statement"]
    assert (contest["held"], contest["sampled"] <= 205) == (411, True)
    office("export evidence")
    checked = office.json("verify evidence")
    assert checked["complete"]
    assert checked["contests"][0]["risk"] == pytest.approx(contest["risk"])


def test_india_2014_planned_as_if_it_had_records(office, data):
    path = data / "ranked/parliament/india_2014_candidates.csv"
    (plan,) = office.json("plan --sorted --majority BJP --results", path)["contests"]
    assert "won 282 of the 543" in plan["notes"][0]
    assert plan["advised_size"] <= 1350


def test_there_is_always_a_next_step_when_one_more_seat_is_needed(office):
    seats = {f"Seat{n}": {"Ash": 150, "Birch": 149 - 50 * (n == 1)} for n in range(1, 5)}
    set_up(office, "", seats, "--majority Ash --needed 2")
    count(office, "Seat4", **seats["Seat4"])
    assert office.contest()["to_count"] or office.json("draw")["size"]


def test_no_round_is_offered_where_it_would_be_refused(office):
    set_up(office, parties="--majority Ash --needed 5")
    assert "audit draw" not in office("hand-count --area Harbour")
    assert "advised round" not in office("plan")
    office.refused("draw", saying="Count Harbour")


def test_a_round_that_is_no_longer_needed_is_to_be_withdrawn(office):
    set_up(office)
    read_round(office, lambda row: "blank" if row["Draw"] == "70" else as_sorted(row))
    office("draw")
    office(f"correct {entry_of(office, 70)} --reason Misread", as_sorted(read_draw(70)))
    assert "withdraw it with `audit draw --cancel`" in office("status")


def read_draw(number):
    return next(row for row in read_csv("pull-1.csv") if row["Draw"] == str(number))


def test_ranked_seats_that_all_went_to_others_are_refused(office):
    seats = {seat: {"Ash": 6, "Birch": 4} for seat in ("North", "South")}
    cards = [
        f"{seat} box,{n}," + ",".join(mark if each == seat else "absent" for each in seats)
        for seat in seats
        for n, mark in enumerate(["Ash"] * 6 + ["Birch>Ash"] * 4 + ["blank"] * 10, 1)
    ]
    office.write("cards.csv", "\n".join(["Batch Name,Ballot Number,North,South", *cards]))
    boxes = [f"{seat},{seat} box,20" for seat in seats]
    office.write("manifest.csv", "\n".join(["Constituency,Batch Name,Number of Ballots", *boxes]))
    office.write("results.csv", results(seats))
    files = "--results results.csv --manifest manifest.csv --records cards.csv"
    office.refused(f"init {files} --ranked maine --majority Birch", saying="won 0 of the 2")


def test_a_plan_that_starts_with_a_count_gives_no_size_that_ignores_it(office):
    set_up(office, parties="--majority Ash --needed 5")
    (plan,) = office.json("plan")["contests"]
    assert (plan["advice"], plan["rounds"]) == ("hand-count", [])
    assert "Harbour" in plan["notes"][0]
    count(office, "Harbour", **SEATS["Harbour"])
    assert office.json("plan")["contests"][0]["advised_size"] < 100


def test_status_knows_the_majority_by_name_and_says_which_seats_it_has(office):
    set_up(office)
    assert office.json("status --contest 'ash majority'") == office.json("status")
    office.refused("status --area Hill", saying="not a known seat of the Ash majority")


def test_python_withdraws_a_majoritys_round(office):
    set_up(office)
    opened = audit.open_audit()
    opened.draw(size=9)
    opened.cancel_round()
    assert opened.status()["open_round"] is None
