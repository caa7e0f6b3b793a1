"""Counties that use the same names for their batches, in one file or in a folder each."""

import pytest

from tests.office import SEED, read_csv, write_csv
from tests.setting_up.test_areas import county_files, sets_of

VOTES = {"North": ["Ash"] * 8 + ["Birch"], "South": ["Birch"] * 2 + ["Ash"] * 10}
LINE = "init --records records.csv --manifest manifest.csv"


def one_file(office, heading="County", listed=tuple(VOTES)):
    rows = [
        {heading: county, "Batch Name": 1, "Ballot Number": n, "Imprinted ID": f"A{n}"}
        | {"Governor": vote}
        for county, votes in VOTES.items()
        for n, vote in enumerate(votes, 1)
    ]
    write_csv("records.csv", rows)
    write_csv("manifest.csv", [{heading: c, "Batch": 1, "Ballots": len(VOTES[c])} for c in listed])
    return rows


@pytest.mark.parametrize("heading", ["County", "Area", "Ward"])
def test_one_file_of_records_holds_several_counties(office, heading):
    one_file(office, heading, listed=("South", "North"))
    (found,) = office.json(LINE)["reconciliations"]
    assert (found["recorded"], found["lead"], found["differences"]) == (21, 15, [])
    rows = office.seeded(21)
    for row in rows:
        assert row["Imprinted ID"] == f"A{row['Ballot Number']}"
        row["Governor"] = VOTES[row["Area"]][int(row["Ballot Number"]) - 1]
    office.record_rows(rows)
    assert office.json("differences")["differences"] == []
    office("verify")


@pytest.mark.parametrize(
    ("change", "saying"), [({}, "the same place"), ({"Ballot Number": 10}, "the imprinted id")]
)
def test_a_card_twice_in_one_county_is_refused(office, change, saying):
    rows = one_file(office)
    write_csv("records.csv", [*rows, rows[0] | change])
    office.refused(LINE, saying=saying)


def test_a_county_that_the_manifest_lacks_is_named(office):
    one_file(office, listed=("North",))
    office.refused(LINE, saying="votes in South, and no manifest")


def test_a_county_whose_folder_was_forgotten_is_named(office):
    for county, ash in (("North", 8), ("South", 9), ("Isle", 7)):
        county_files(office, county, Governor=["Ash"] * ash + ["Birch"])
        (office.folder / "totals" / county).mkdir(parents=True)
        office.write(f"totals/{county}/t.csv", f"Batch Name,Ash,Birch\n1,{ash},1\n")
    line = "init --contest Governor --manifest manifests/North --manifest manifests/Isle"
    office.refused(f"{line} --batch-totals totals", saying="South/t.csv, and no manifest")
    office.refused(f"{line} --records records", saying="South/r.csv, and no manifest")


def sheriff_in_two_of_three(office):
    for county, size in (("North", 50), ("Isle", 40)):
        votes = {"Governor": ("Ash", "Birch"), "Sheriff": ("Elm", "Fir")}
        cards = {name: [won] * size + [lost] * 5 for name, (won, lost) in votes.items()}
        county_files(office, county, **cards)
    county_files(office, "South", Governor=VOTES["South"], Sheriff=["absent"] * 12)
    return "init --records records --manifest manifests --in Sheriff=North"


def test_a_county_left_out_of_a_contest_is_named(office):
    office.refused(sheriff_in_two_of_three(office), saying="votes in Isle, which is outside")


def test_a_contest_that_is_not_in_an_area_is_not_called_unknown(office):
    office(f"{sheriff_in_two_of_three(office)} --in Sheriff=Isle")
    line = "hand-count --contest sheriff --area South"
    office.refused(line, saying="Sheriff is not a contest of South")


def test_a_tally_of_a_whole_shared_list_is_told_which_ballots_are_not_its_own(office):
    office(f"{sheriff_in_two_of_three(office)} --in Sheriff=Isle --method beta-binomial")
    office("draw --all --size 20")
    office(f"draw --all --seed {SEED}")
    office("draw --area Isle --output isle.csv")
    rows = read_csv("isle.csv")
    governor = sets_of(office)["Governor"].rounds[0]
    others = len(rows) - governor.pile(101)
    assert others
    office.refused(
        f"record --area Isle --contest Governor Ash={len(rows)}",
        saying=f"Another {others} on its list were drawn only for Sheriff",
    )


def test_every_area_counts_a_batch_and_the_extra_ones_change_no_risk(office):
    batches = [(county, n) for county in ("North", "South", "Isle", "Vale") for n in range(1, 6)]
    write_csv("m.csv", [{"County": c, "Batch Name": n, "Ballots": 100} for c, n in batches])
    write_csv("t.csv", [{"County": c, "Batch Name": n, "Ash": 70, "Birch": 30} for c, n in batches])

    def counted(name, option, extra):
        db = f"--db {name}.db"
        office(f"{db} init --contest Mayor --batch-totals t.csv --manifest m.csv")
        office(f"{db} draw --size 2 {option}")
        office(f"{db} draw --seed {SEED} --output {name}.csv")
        rows = read_csv(f"{name}.csv")
        for row in rows:
            ash = 70 if int(row["Draw"]) <= 2 else extra
            row.update({"Ash": ash, "Birch": 100 - ash, "blank": 0, "Papers Counted": 100})
        write_csv(f"{name}.csv", rows)
        (contest,) = office.json(f"{db} record --file {name}.csv")["contests"]
        office(f"{db} export {name}")
        office(f"verify {name}")
        return [row["Area"] for row in rows], contest

    areas, plain = counted("plain", "", 0)
    all_areas, contest = counted("extras", "--every-area", 65)
    assert set(all_areas) == {"North", "South", "Isle", "Vale"}
    assert len(all_areas) == 2 + 4 - len(set(areas))
    assert contest["sampled"] == 2
    assert contest["risk"] == plain["risk"] < 1
