"""A council or a state, set up from its files."""

import pytest

from audit.workflow.audit_file import AuditFile
from tests.office import SEED, read_csv

STATE = """County,Office,Candidate,Votes
North,Ballots Cast,,100
North,Governor,Ash,70
North,Governor,Birch,25
North,Sheriff,Elm,80
North,Sheriff,Fir,15
South,Ballots Cast,,200
South,Governor,Ash,130
South,Governor,Birch,60
"""


def sets_of(office):
    return {each.name: each for each in AuditFile(office.location).current().sets}


def areas_of(ballot_set):
    return [(each.name, each.listed, each.cast) for each in ballot_set.set_up.areas]


def counties(office, **ballots):
    rows = "".join(f"{name},1,{count}\n" for name, count in ballots.items())
    office.write("results.csv", STATE)
    office.write("manifest.csv", "County,Batch,Ballots\n" + rows)
    return "init --results results.csv --manifest manifest.csv"


def wards(office, count, piles=("Labour", "Green", "blank")):
    """Every ward has the same parties, and the same totals."""
    names = [f"Ward {number}" for number in range(1, count + 1)]
    results = "".join(f"{name},Labour,70,100\n{name},Green,25,100\n" for name in names)
    office.write("results.csv", "Ward,Party,Votes,Ballots Cast\n" + results)
    sizes = zip(piles, (70, 25, 5), strict=True)
    rows = "".join(f"{name},{size},{size},{pile}\n" for pile, size in sizes for name in names)
    office.write("manifest.csv", "Ward,Bundle,Papers,Candidate\n" + rows)
    return "init --results results.csv --manifest manifest.csv"


@pytest.mark.parametrize("design", ["", "--sorted"])
def test_every_ward_is_set_up_at_once_and_verifies(office, design):
    assert "20 sets of ballots, in 20 areas" in office(f"{wards(office, 20)} {design}")
    sets = sets_of(office)
    assert [areas_of(each) for each in sets.values()] == [
        [(f"Ward {number}", 100, 100)] for number in range(1, 21)
    ]
    assert {each.compares for each in sets.values()} == {bool(design)}
    office("verify")


def test_wards_in_bundles_need_no_manifest(office):
    wards(office, 3)
    office("init --results results.csv --sorted --bundles 10")
    assert areas_of(sets_of(office)["Ward 3"]) == [("Ward 3", 100, 100)]
    office("verify")


def test_a_ward_with_no_batches_is_named(office):
    line = wards(office, 3)
    rows = (office.folder / "manifest.csv").read_text().splitlines(keepends=True)
    office.write("manifest.csv", "".join(row for row in rows if "Ward 2" not in row))
    office.refused(line, saying="no batch of Ward 2")


def test_a_ward_is_added_once_and_a_mayor_is_in_all_of_them(office):
    line = wards(office, 3)
    office(f"{line} --contest 'Ward 1' --contest 'Ward 2'")
    add = line.replace("init", "add")
    office.refused(f"{add} --contest 'Ward 2'", saying="second try")
    office(f"{add} --contest 'Ward 3'")
    office("add --contest Mayor --reported Ash=200 --reported Birch=90 --manifest manifest.csv")
    assert list(sets_of(office)["Mayor"].areas) == ["Ward 1", "Ward 2", "Ward 3"]
    office("verify")


def test_each_wards_seat_is_in_that_ward_beside_a_mayor_for_all(office):
    seats = "North,Seat,Elm,60\nNorth,Seat,Fir,30\nSouth,Seat,Oak,99\nSouth,Seat,Yew,30\n"
    mayor = "North,Mayor,Ash,60\nNorth,Mayor,Birch,30\nSouth,Mayor,Ash,90\nSouth,Mayor,Birch,50\n"
    office.write("results.csv", f"Ward,Office,Candidate,Votes\n{seats}{mayor}")
    office.write("manifest.csv", "Ward,Box,Papers\nNorth,1,100\nSouth,1,200\n")
    office("init --results results.csv --manifest manifest.csv")
    assert [list(each.areas) for each in sets_of(office).values()] == [
        ["North"],
        ["South"],
        ["North", "South"],
    ]
    office("verify")


def test_results_that_leave_a_county_out_do_not_take_it_out(office):
    office(counties(office, North=100, South=200))
    (only,) = sets_of(office).values()
    assert areas_of(only) == [("North", 100, 100), ("South", 200, 200)]
    assert only.contests["Sheriff"].ballots == 300


@pytest.mark.parametrize("given", ["sheriff=north", "in.csv"])
def test_a_contest_in_some_areas_is_a_set_of_its_own(office, given):
    office.write("in.csv", "Contest,County\nSheriff,North\n")
    office(f"{counties(office, North=100, South=200)} --in {given}")
    assert {name: each.ballots for name, each in sets_of(office).items()} == {
        "Governor": 300,
        "Sheriff": 100,
    }
    office("export evidence")
    office("verify evidence")


def test_a_county_with_results_stays_in_its_contest(office):
    line = counties(office, North=100, South=200)
    office.refused(f"{line} --in Governor=North", saying="rows for South")
    office.refused(counties(office, North=100, East=200), saying="no batch of South")


def test_one_countys_surplus_never_hides_anothers_shortfall(office):
    line = counties(office, North=250, South=50)
    office.refused(f"{line} --contest Governor", saying="150 in South")
    office(f"{counties(office, North=110, South=190)} --contest Governor")
    assert sets_of(office)["Governor"].ballots == 310
    office("verify")


def test_ballots_that_no_area_lists_count_against_each_part(office):
    counties(office, North=100, South=190)
    office.write("results.csv", "Office,Candidate,Votes\nSheriff,Elm,80\nSheriff,Fir,15\n")
    office("init --results results.csv --manifest manifest.csv --ballots 300 --in Sheriff=North")
    assert sets_of(office)["Sheriff"].ballots == 110


def test_one_county_in_a_column_adds_no_column_to_the_pull_list(office):
    office.write("manifest.csv", "County,Batch,Ballots\nNorth,1,60\nnorth ,2,40\n")
    office("init --reported Ash=70 --reported Birch=25 --manifest manifest.csv")
    assert "Area" not in office.seeded(5)[0]


@pytest.mark.parametrize(("areas", "order"), [("", "123"), ("--areas areas.csv", "132")])
def test_mixed_rows_keep_their_order_unless_areas_are_asked_for(office, areas, order):
    office.write("areas.csv", "Counties\nNorth\nSouth\n")
    office.write("manifest.csv", "County,Batch,Ballots\nNorth,1,30\nSouth,2,40\nNorth,3,30\n")
    office(f"init --reported Ash=70 --reported Birch=25 --manifest manifest.csv {areas}")
    with AuditFile(office.location).store.reading() as stored:
        assert "".join(batch.name for batch in stored.batches(1)) == order
    office("verify")


def county_files(office, county, **contests):
    (office.folder / "manifests" / county).mkdir(parents=True)
    (office.folder / "records" / county).mkdir(parents=True)
    cards = list(zip(*contests.values(), strict=True))
    office.write(f"manifests/{county}/m.csv", f"Batch,Ballots\n1,{len(cards)}\n")
    rows = "".join(f"1,{n},{','.join(card)}\n" for n, card in enumerate(cards, 1))
    office.write(
        f"records/{county}/r.csv", f"Batch Name,Ballot Number,{','.join(contests)}\n{rows}"
    )


def test_each_countys_records_go_with_its_own_batches(office):
    county_files(office, "North", Governor=["Ash"] * 8 + ["Birch"], Sheriff=["Elm"] * 8 + ["Fir"])
    county_files(office, "South", Governor=["Birch"] + ["Ash"] * 11)
    line = "init --records records --manifest manifests"
    office.refused(f"{line} --in Sheriff=South", saying="outside the contest's areas")
    found = office.json(f"{line} --in Sheriff=North")["reconciliations"]
    assert [(each["recorded"], each["lead"], each["differences"]) for each in found] == [
        (21, 17, []),
        (9, 7, []),
    ]
    office("verify")


def test_georgias_159_counties_and_its_runoff_take_at_most_140_batches(office, data):
    office(
        "init --contest 'US Senate - Rep' --contest 'Governor - Dem' --runoff 'US Senate - Rep'",
        *("--manifest", data / "manifests/georgia-2026/manifests.zip"),
        *("--batch-totals", data / "comparison/batch-comparison/georgia-2026/candidate_totals.zip"),
    )
    (state,) = sets_of(office).values()
    listed = {name: part.listed for name, part in state.areas.items()}
    assert (len(listed), state.ballots) == (159, 2_081_564)
    assert (listed["FULTON"], listed["TALIAFERRO"]) == (227_706, 542)
    assert len(state.contests["US Senate - Rep"].winners) == 2
    assert office.json("draw")["size"] <= 140
    office(f"draw --seed {SEED} --output pull.csv")
    assert {row["Area"] for row in read_csv("pull.csv")} <= listed.keys()
    office("verify")


def test_one_file_of_batch_totals_may_use_a_batchs_name_in_each_county(office):
    office.write("manifest.csv", "County,Batch,Ballots\nNorth,1,60\nSouth,1,40\n")
    office.write("totals.csv", "County,Batch,Ash,Birch\nSouth,1,10,30\nNorth,1,55,5\n")
    told = office.json("init --batch-totals totals.csv --manifest manifest.csv")
    (found,) = told["reconciliations"]
    assert (found["lead"], found["recorded"], found["differences"]) == (30, 100, [])


def test_one_countys_blanks_never_hide_anothers_missing_boxes(office):
    rows = "North,Ash,2000\nNorth,Birch,1000\nSouth,Ash,500\nSouth,Birch,1400\n"
    office.write("results.csv", "County,Candidate,Votes\n" + rows)
    line = "init --results results.csv --manifest manifest.csv"
    office.write("manifest.csv", "County,Batch,Ballots\nNorth,1,4000\nSouth,1,1000\n")
    office.refused(line, saying="South votes from at least 1,900 ballots")
    office.write("manifest.csv", "County,Batch,Ballots\nNorth,1,4000\nSouth,1,1895\n")
    assert office.json(line)["ballots"] == 5900


@pytest.mark.parametrize("kind", ["records", "batch-totals"])
def test_a_candidate_whom_two_counties_spell_differently_is_asked_about(office, kind):
    office.write("manifest.csv", "County,Batch,Ballots\nNorth,1,100\nSouth,1,100\n")
    for county, birch in (("North", "Birch"), ("South", "B. Birch")):
        cards = "".join(f"1,{n},{'Ash' if n <= 45 else birch}\n" for n in range(1, 101))
        texts = {
            "records": "Batch Name,Ballot Number,Mayor\n" + cards,
            "batch-totals": f"Batch Name,Mayor - Ash,Mayor - {birch}\n1,45,55\n",
        }
        office.write(f"{county}.csv", texts[kind])
    line = f"init --manifest manifest.csv --{kind} North.csv --{kind} South.csv"
    office.refused(line, saying="one candidate")
    assert office.json(line, "--match", "B. Birch=Birch")["contests"][0]["winners"] == ["Birch"]
    told = office.json(f"--db two.db {line}", "--match", "B. Birch=B. Birch", "--match=Birch=Birch")
    assert told["contests"][0]["winners"] == ["Ash"]


def test_wards_that_share_an_office_stay_apart(office):
    rows = (
        f"Councillor,{w},{w} {p},{n}\n"
        for w in ("Abbey", "Park")
        for p, n in (("A", 70), ("B", 25))
    )
    office.write("results.csv", "Contest,Ward,Candidate,Votes\n" + "".join(rows))
    line = "init --results results.csv --manifest manifest.csv"
    office.write("manifest.csv", "Ward,Batch,Ballots\nAbbey,1,100\nAbbey,2,100\n")
    office.refused(line, saying="no batch of Park")
    office.write("manifest.csv", "Ward,Batch,Ballots\nAbbey,1,100\nPark,1,100\n")
    office(line)
    assert [list(each.areas) for each in sets_of(office).values()] == [["Abbey"], ["Park"]]


@pytest.mark.parametrize(
    ("listed", "saying"), [(["Baltimore", "Kent"], "told apart"), (["Kent"], "Baltimore")]
)
def test_a_county_with_results_is_never_taken_for_another_or_passed_over(office, listed, saying):
    rows = (f"{c},Ash,60\n{c},Birch,30\n" for c in ("Baltimore", "Baltimore County", "Kent"))
    office.write("results.csv", "County,Candidate,Votes\n" + "".join(rows))
    office.write("manifest.csv", "County,Batch,Ballots\n" + "".join(f"{c},1,300\n" for c in listed))
    office.refused("init --results results.csv --manifest manifest.csv", saying=saying)
