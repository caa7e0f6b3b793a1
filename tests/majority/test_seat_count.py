"""Results that do not list each of the parliament's seats once, and nothing else."""

import pytest

from tests.majority.parliaments import BUNDLES, SEATS, read_round, results, seeded, set_up

INIT = f"init --results results.csv --majority Ash {BUNDLES}"
HEADER, *ROWS = results().splitlines()
NORD = "".join(f"Nord{row.removeprefix('North')}\n" for row in ROWS if row.startswith("North"))
WITH_OFFICE = f"Office,{HEADER}\n" + "".join(f"House,{row}\n" for row in ROWS)
ONE_TOO_MANY = {
    "HiHill has only one candidate": results().replace("Hill,Ash of", "HiHill,Ash of"),
    "the same votes in North and Nord": results() + NORD,
    "Hill and Hill CC may be two halves": results().replace("Hill,Ash of", "Hill CC,Ash of")
    + "Hill CC,Elm,Elm,5,1010\n",
    "Country has 5,950 votes": results() + "Country,Elm,Ash,3321,7070\n"
    "Country,Fir,Birch,2629,7070\n",
    "Levy has no candidate of any party": results() + "Levy,Yes,,600,1010\nLevy,No,,400,1010\n",
    "Mayor seems to be for another office": WITH_OFFICE + "Mayor,North,Elm,Ash,600,1010\n"
    "Mayor,North,Fir,Birch,400,1010\n",
}


@pytest.mark.parametrize("sign", ONE_TOO_MANY)
def test_a_contest_that_is_no_seat_is_never_counted_as_one(office, sign):
    office.write("results.csv", ONE_TOO_MANY[sign])
    assert "--total-seats N" in office.refused(INIT, saying=sign)
    assert "8 contests" in office.refused(f"{INIT} --total-seats 7", saying=sign)


def test_a_seat_that_the_results_leave_out_counts_for_no_party(office):
    said = set_up(office, f"{BUNDLES} --total-seats 9")
    assert "the 2 seats for which there are no results" in said
    contest = read_round(office, size="--size 10")
    assert (contest["seats"], contest["held"], contest["needed"]) == (9, 5, 5)
    office("export evidence")
    assert office.json("verify evidence")["complete"]


def test_some_of_the_seats_are_not_the_parliament(office):
    office.write("results.csv", results())
    some = f"{INIT} --contest North --contest South --contest Hill"
    office.refused(some, saying="Only some contests were named")
    office.refused(f"{some} --total-seats 7", saying="won 2 of the 7 seats, and 4 are needed")


def test_a_seat_where_the_other_candidates_lead_counts_for_no_party(office):
    rows = [
        f"{seat},{own['Ash']},{own['Birch']},{own['Cedar']},1010" for seat, own in SEATS.items()
    ]
    rows.append("Isle,300,200,500,1010")
    rows[-2] = "Vale,600,300,100,1010"
    header = "Constituency,Lab,Con,All other candidates,Ballots cast"
    office.write("results.csv", "\n".join([header, *rows]))
    said = office(f"init --results results.csv --majority Lab {BUNDLES}")
    assert "Isle has no clear winner" in said
    assert (office.contest()["seats"], office.contest()["held"]) == (8, 6)


def test_one_list_keeps_the_place_columns_of_every_seat(office):
    places = {"North": "Crate 1,", "South": ",Scanner 2"}
    header = "Constituency,Container,Tabulator,Batch Name,Number of Ballots"
    for seat in SEATS:
        office.write(f"{seat}.csv", f"{header}\n{seat},{places.get(seat, ',')},Box,1010")
    set_up(office, " ".join(f"--manifest {seat}.csv" for seat in SEATS))
    pulled = seeded(office, "--size 300")
    found = {row["Area"]: f"{row['Container']},{row['Tabulator']}" for row in pulled}
    assert places.items() <= found.items()
    office("draw --output papers.html")
    page = (office.folder / "papers.html").read_text(encoding="utf-8")
    assert "Crate 1" in page
    assert "Scanner 2" in page
    filled = [row | {"Vote": f"Ash of {row['Area']}"} for row in pulled]
    assert office.record_rows(filled)["contests"][0]["sampled"] == 300
