"""Setting up a comparison: what the count said of every unit, and the lead that is left."""

from fractions import Fraction

import pytest

from audit.designs.comparison import Comparing
from audit.stats.comparison.kinds import Card, Outside, Pool, Unrecorded
from audit.workflow.audit_file import AuditFile
from audit.workflow.setting_up.rereading import read_again
from tests.office import read_csv, write_csv

RESULTS = "Candidate,Votes\nAsh,250\nBirch,130\nRejected ballots,20\n"
TYPED = "--contest Mayor --reported Ash=60 --reported Birch=40"
RECORDS = "init --records cvr.csv --manifest manifest.csv"
TOTALS = "init --batch-totals totals.csv --manifest manifest.csv"


def ballot_set(office):
    return AuditFile(office.folder / "audit.db").current().sets[0]


def lead(office):
    return Fraction(ballot_set(office).basis.contests[0].leads[0].lead)


def kinds(office, *numbers):
    units = Comparing(ballot_set(office)).units
    return [units.kinds_of(number)[0] for number in numbers]


def card(*names):
    return Card(frozenset(names))


def write_records(office, **boxes):
    """Each box is a string with a letter for each ballot: A for Ash, B for Birch, - for absent."""
    marks = {"A": "Ash", "B": "Birch", "-": "absent"}
    rows = [
        f"Box {box[1:]},{position},{marks[letter]}"
        for box, letters in boxes.items()
        for position, letter in enumerate(letters, 1)
    ]
    office.write("cvr.csv", "\n".join(["Batch Name,Ballot Number,Mayor", *reversed(rows)]))


def test_bundles_are_named_for_their_candidate_and_the_audit_confirms(office):
    office.write("r.csv", RESULTS)
    office.refused("init --results r.csv --sorted --bundles 100", saying="--verified")
    told = office.json("init --results r.csv --sorted --bundles 100 --verified")
    assert (told["ballots"], told["batches"], lead(office)) == (400, 6, 120)
    assert ballot_set(office).basis.verified
    assert kinds(office, 250, 251, 381) == [card("Ash"), card("Birch"), card()]
    assert "By polling" in office("plan")
    rows = office.seeded(30)
    assert "Ash, bundle 3" in {row["Batch Name"] for row in rows}
    for row in rows:
        pile = row["Batch Name"].split(",")[0]
        row[told["contests"][0]["name"]] = pile.replace("Rejected papers", "blank")
    assert office.record_rows(rows)["contests"][0]["verdict"] == "confirmed"
    set_up = ballot_set(office).set_up
    assert read_again(set_up, lambda digest: RESULTS.encode()).basis == set_up.comparison


def test_papers_that_the_sorting_lost_count_against_the_winner(office):
    office.write("r.csv", RESULTS)
    office.refused("init --results r.csv --sorted --bundles 100 --ballots 520", saying="too few")
    told = office.json("init --results r.csv --sorted --bundles 100 --ballots 460")
    assert (told["ballots"], lead(office)) == (460, 60)
    (difference,) = told["reconciliations"][0]["differences"]
    assert difference["lead"] == 60 and difference["ballots"] > 0


def test_bundles_with_no_candidate_are_one_pool(office):
    rows = "1,40,Ash\n2,30,birch\n3,20,\n4,10,\n5,2,Rejected\n"
    office.write("m.csv", "Bundle,Papers,Candidate\n" + rows)
    line = f"init {TYPED} --manifest m.csv --sorted"
    office.refused(f"{line} --method kaplan-markov", saying="no pools")
    office(line)
    pool = Pool((("Ash", 20), ("Birch", 10)), 30)
    assert kinds(office, 40, 41, 71, 100, 101) == [card("Ash"), card("Birch"), pool, pool, card()]
    assert lead(office) == 20


@pytest.mark.parametrize(
    ("options", "saying"),
    [
        ("--sorted --ballots 100", "--bundles 100"),
        ("--sorted --bundles 10", "verification total"),
        ("--sorted --bundles 10 --ballots 100 --seats 2", "one vote"),
        ("--bundles 10 --ballots 100", "--sorted"),
        ("--sorted --manifest manifest.csv", "Candidate column"),
        ("--sorted --manifest swapped.csv", "another outcome"),
        ("--method weighted --ballots 100", "--records"),
        ("--records cvr.csv --ballots 100", "--manifest"),
        ("--records cvr.csv --manifest manifest.csv --cards Mayor=101", "--cards"),
    ],
)
def test_a_comparison_that_lacks_something_is_refused(office, options, saying):
    office.manifest(50, 50)
    office.write("swapped.csv", "Bundle,Papers,Candidate\n1,60,Birch\n2,40,Ash\n")
    write_records(office, b1="A" * 50, b2="A" * 10 + "B" * 40)
    office.refused(f"init {TYPED} {options}", saying=saying)


def test_each_record_takes_its_place_and_none_is_stored(office):
    office.manifest(4, 0, 4)
    write_records(office, b3="AAB-", b1="BAAA")
    told = office.json(RECORDS)
    assert (told["ballots"], told["contests"][0]["winners"], lead(office)) == (8, ["Ash"], 3)
    absent = Card(frozenset(), lacks_contest=True)
    assert kinds(office, 1, 2, 7, 8) == [card("Birch"), card("Ash"), card("Birch"), absent]
    set_up = ballot_set(office).set_up
    assert [each.role for each in set_up.inputs] == ["manifest", "records"]
    assert b"Ballot Number" not in (office.folder / "audit.db").read_bytes()
    again = read_again(set_up, lambda digest: (office.folder / "manifest.csv").read_bytes())
    assert (again.contests, again.batches_sha256) == (None, set_up.batches_sha256)


def test_records_without_paper_are_left_out_and_paper_without_records_is_at_the_floor(office):
    office.manifest(50, 12)
    write_records(office, b1="A" * 53, b2="B" * 10, b9="AA")
    (found,) = office.json(f"{RECORDS} --ballots 65")["reconciliations"]
    assert lead(office) == 50 - 10 - 2 - 3
    assert kinds(office, 62) == [Unrecorded()]
    assert found["reported_lead"] - sum(each["lead"] for each in found["differences"]) == 35


def test_ballots_without_records_are_a_pool_where_the_results_give_their_totals(office):
    office.manifest(80, 20)
    write_records(office, b1="A" * 50 + "B" * 30)
    assert "pooled with the others" in office(f"{RECORDS} {TYPED}")
    assert kinds(office, 81) == [Pool((("Ash", 10), ("Birch", 10)), 20)]
    office.refused(f"--db b.db {RECORDS}", saying='row 3, batch "Box 2": 20 ballots')


def test_records_that_give_another_winner_or_share_a_place_are_refused(office):
    office.manifest(100)
    write_records(office, b1="B" * 60 + "A" * 40)
    office.refused(f"{RECORDS} {TYPED}", saying="Birch wins")
    office.write("more.csv", "Batch Name,Ballot Number,Mayor\n001,1,Birch\n")
    office.refused(f"{RECORDS} --records more.csv", saying="one place")


def test_more_votes_than_paper_names_the_records_without_a_place(office):
    office.manifest(10)
    write_records(office, b1="A" * 8 + "BB", b2="AA")
    office.refused(RECORDS, saying='2 in cvr.csv, batch "Box 2"')


def test_an_independent_count_of_cards(office):
    office.manifest(40)
    write_records(office, b1="A" * 15 + "B" * 5 + "-" * 20)
    office(f"{RECORDS} --cards Mayor=22")
    assert lead(office) == 8


def test_a_polling_method_takes_only_the_result_and_says_what_comparing_would_take(office):
    office.manifest(1000)
    write_records(office, b1="A" * 600 + "B" * 400)
    assert "By comparing with the records" in office(f"{RECORDS} --method bravo")
    assert not ballot_set(office).compares


def test_names_that_differ_are_asked_about(office):
    office.manifest(100)
    write_records(office, b1="A" * 60 + "B" * 40)
    line = f"{RECORDS} --contest Leader --reported 'Jo Ash=60' --reported Cedar=40"
    office.refused(line, saying="--match Mayor=Leader")
    office.refused(f"{line} --match Mayor=Leader", saying="--match")
    office(f"{line} --match Mayor=Leader --match Birch=Cedar")
    assert kinds(office, 1, 100) == [card("Jo Ash"), card("Cedar")]


@pytest.mark.parametrize(
    ("options", "sources", "units"),
    [
        ("", ("batches",), 3),
        ("--pull ballots", ("pools",), 105),
        (f"--records cvr.csv {TYPED}", ("pools", "records"), 105),
    ],
)
def test_batch_totals_are_whole_batches_or_pools(office, options, sources, units):
    office.manifest(50, 0, 50, 5)
    office.write("totals.csv", "Batch Name,Mayor - Ash,Mayor - Birch\nBox 1,35,15\nBox 3,25,25\n")
    write_records(office, b1="A" * 35 + "B" * 15)
    office(f"{TOTALS} {options}")
    basis = ballot_set(office).basis
    assert (basis.sources, basis.units) == (sources, units)
    assert lead(office) == (20 if "records" in sources else 15)


def test_a_plan_needs_no_audit_file(office):
    write_records(office, b1="A" * 600 + "B" * 400)
    office.write("r.csv", "Candidate,Votes\nAsh,600\nBirch,400\n")
    by_records = office.json("plan --records cvr.csv")["contests"][0]["rounds"]
    by_bundles = office.json("plan --results r.csv --sorted")["contests"][0]["rounds"]
    assert by_records[0]["size"] == by_bundles[0]["size"] == 20
    assert "sorted bundles" in office("plan --results r.csv")


def test_the_prompt_sets_up_sorted_bundles_and_records(office):
    office.write("r.csv", RESULTS)
    keys = ["r.csv", "", "", "", "", "", "c", "4", "", "y", "1", "y"]
    assert "That is the least work" in office("session", input="\n".join(keys) + "\n")
    assert ballot_set(office).basis.sources == ("sorted",)
    office.manifest(100)
    write_records(office, b1="A" * 60 + "B" * 40)
    keys = ["c", "1", "cvr.csv", "y", "", "", "manifest.csv", "", "", "y"]
    assert "scanner's record" in office("--db b.db session", input="\n".join(keys) + "\n")


def test_georgia_sets_up_from_its_own_zips(office, data):
    totals = data / "comparison/batch-comparison/georgia-2026/candidate_totals.zip"
    files = ["--batch-totals", totals, "--manifest", data / "manifests/georgia-2026/manifests.zip"]
    told = office.json("init --contest 'Governor - Dem'", *files)
    assert (told["ballots"], told["batches"]) == (2081564, 5640)
    assert told["reconciliations"][0]["lead"] == 608051 - 201809
    assert told["reconciliations"][0]["differences"] == []


def test_the_uks_650_seats_by_sorted_bundles(office, data):
    results = data / "results/uk/HoC-GE2024-results-by-candidate.csv"
    planned = office.json("plan --sorted --results", results)
    assert planned["totals"]["sampled"] == pytest.approx(65_827, rel=0.02)


def test_a_dominion_export_gives_each_pulled_card_its_imprinted_id(office, data):
    export, manifest = (
        next((data / "comparison/cvr/dominion-csv").glob(f"arapahoe*{part}*"))
        for part in ("CVR", "manifest")
    )
    assert "Senator" in office("plan --records", export, "--manifest", manifest)
    office("init --contest 'United States Senator' --records", export, "--manifest", manifest)
    office.seeded(20)
    for row in read_csv(next(office.folder.glob("pull-*"))):
        place = (row["Tabulator"], row["Batch Name"], row["Ballot Number"])
        assert row["Imprinted ID"] == "-".join(place)


def test_an_export_with_no_batches_is_only_the_result(office, data):
    export = data / "comparison/cvr/ess/yuma-az-2020-excerpt.zip"
    told = office.json("init --contest 'Presidential Electors' --ballots 5000 --records", export)
    assert any("only as the reported result" in note for note in told["notes"])
    assert told["sets"][0]["method"] == "beta-binomial"


def test_votes_that_only_the_results_have_never_widen_the_lead_unasked(office):
    write_records(office, b1="A" * 46 + "B" * 35 + "-" * 19)
    office.manifest(100)
    office.write("totals.csv", "Batch Name,Ash,Birch\nBox 1,46,35\n")
    office.write("bundles.csv", "Bundle,Candidate,Papers\n1,Ash,46\n2,Birch,35\n3,blank,19\n")
    close = "--contest Mayor --reported Ash=46 --reported Birch=44"
    for count in (RECORDS, TOTALS, "init --sorted --manifest bundles.csv"):
        office.refused(f"{count} {close}", saying="9 for Birch")
    office.refused(f"{RECORDS} {close} --ballots 100", saying="enough to change the outcome")
    wider = f"{RECORDS} --contest Mayor --reported Ash=46 --reported Birch=38"
    office.refused(wider, saying="--ballots")
    office(f"{wider} --ballots 100")
    assert lead(office) == 11


def test_the_counts_votes_are_never_published_as_a_manifest(office):
    office.write("both.csv", "Batch Name,Number of Ballots,Ash,Birch\nBox 1,90,60,30\nBox 2,2,2,0")
    office.refused("init --batch-totals both.csv --manifest both.csv", saying="publishes")


def test_boxes_left_off_the_manifest_never_widen_the_lead_unasked(office):
    write_records(office, b1="A" * 60 + "B" * 30 + "-" * 30, b2="B" * 25)
    office.manifest(120)
    for cast in ("", "--ballots 120"):
        office.refused(f"{RECORDS} {cast}", saying="A box may have been left out")


def test_ballots_that_no_board_could_tell_from_the_recorded_ones_count_against_the_winner(office):
    rows = (
        f"Box {b},{n},{b}-{n + 10},{'Ash' if n <= 65 else 'Birch'}"
        for b in (1, 2)
        for n in range(1, 91)
    )
    office.write("cvr.csv", "\n".join(["Batch Name,Ballot Number,Imprinted ID,Mayor", *rows]))
    office.manifest(100, 90)
    office(f"{RECORDS} --contest Mayor --reported Ash=140 --reported Birch=50")
    assert lead(office) == 130 - 50 - 10
    assert kinds(office, 90, 91, 100, 101) == [card("Birch"), Outside(), Outside(), card("Ash")]
    rows = office.seeded(20)
    assert all(row["Imprinted ID"] for row in rows)
    office.record_rows([row | {"Mayor": "Ash"} for row in rows[1:]])
    write_csv("wrong.csv", [rows[0] | {"Mayor": "Ash", "Imprinted ID": "1-3"}])
    office.refused("record --file wrong.csv", saying="not 1-3")


def test_a_card_count_with_a_digit_dropped_is_refused_and_a_good_one_is_shown(office):
    write_records(office, b1="A" * 90 + "B" * 30 + "-" * 80)
    office.manifest(200)
    office.refused(f"{RECORDS} --cards Mayor=12", saying="far more records")
    assert "120 cards carry the contest" in office(f"{RECORDS} --cards Mayor=120")


def test_records_that_miss_a_candidate_do_not_end_the_audit_as_uncontested(office):
    rows = (f"Box 1,{n},{'no-mark' if n % 3 else 'Ash'}" for n in range(1, 91))
    office.write("cvr.csv", "\n".join(["Batch Name,Ballot Number,Mayor", *rows]))
    office.manifest(90)
    office.refused(f"{RECORDS} --contest Mayor", saying="hide a rival")


def test_a_small_batchs_votes_are_never_a_pool_of_their_own(office):
    office.write("totals.csv", "Batch Name,Ash,Birch\nBox 1,6,0\nBox 2,30,10\nBox 3,40,20\n")
    office.manifest(6, 40, 60)
    office(f"{TOTALS} --pull ballots")
    assert [each.ballots for each in kinds(office, 1, 7, 47)] == [46, 46, 60]
    assert lead(office) == 46
