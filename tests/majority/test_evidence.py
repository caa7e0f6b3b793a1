"""The evidence of a majority: what it holds, and that a forger cannot change what it shows."""

import csv
import io
from hashlib import sha256

import pytest

from audit.errors import AuditError
from tests import forgeries
from tests.in_memory import verify_files
from tests.majority.parliaments import SEATS, as_sorted, count, read_round, seeded, set_up
from tests.office import SEEDS


@pytest.fixture
def files(office):
    set_up(office)
    read_round(office, size="--size 15")
    office("export evidence")
    return forgeries.read_folder(office.folder / "evidence")


def rows(files, name):
    return list(csv.DictReader(io.StringIO(files[name].decode("utf-8-sig"))))


def data_of(events, kind):
    return next(each["data"] for each in events if each["kind"] == kind)


def forged(files, kind, change):
    def edit(events):
        change(data_of(events, kind))
        return events

    changed = forgeries.rechained(files, edit)
    return forgeries.made_to_fit(forgeries.replayed(changed), changed)


def test_the_draw_follows_from_the_published_files_alone(files):
    """Each ballot's tickets are counted here one by one, as a stranger would count them."""
    events = forgeries.events_in(files)
    lotteries = data_of(events, "majority-round")["lotteries"]
    audit = forgeries.replayed(files)
    tickets = []
    for seat in (each for each in audit.sets if each.name in lotteries):
        lottery, (contest,) = audit.parliament.rounds[0].lotteries[seat], seat.compared
        units = forgeries.published_records(forgeries.exported(files), seat)
        for unit in range(1, seat.ballots + 1):
            tickets.append((seat.name, unit, lottery.tickets([contest], units.kinds_of(unit))))
    total, picked = sum(held for *_, held in tickets), []
    assert total == sum(each["unread_tickets"] for each in lotteries.values())
    for i in range(1, 100):
        ticket = int(sha256(f"{SEEDS[1]},{i}".encode()).hexdigest(), 16) % total
        for *ballot, held in tickets:
            if (ticket := ticket - held) < 0:
                picked.append(tuple(ballot))
                break
    listed = [(row["Seat"], int(row["Unit"])) for row in rows(files, "dice-order.csv")]
    assert listed == list(dict.fromkeys(picked))[:15]


def test_every_seat_is_listed_with_the_ballots_read(files):
    seats = rows(files, "seats.csv")
    assert [row["Seat"] for row in seats] == list(SEATS)[:5]
    assert sum(int(row["Read"]) for row in seats) == 15
    assert verify_files(forged(files, "majority", lambda data: None)).complete


def swap_two_seats(data):
    other = next(i for i, seat in enumerate(data["seats"]) if seat != data["seats"][0])
    for key in ("seats", "units"):
        data[key][0], data[key][other] = data[key][other], data[key][0]


def fewer_tickets(data):
    next(iter(data["lotteries"].values()))["unread_tickets"] -= 1


FORGERIES = {
    "fewer seats needed": ("majority", lambda data: data.update(needed=3), "log's claim"),
    "a smaller parliament": (
        "majority",
        lambda data: data.update(seats=6, others={"Birch": 1}),
        "log's claim",
    ),
    "a rival called a partner": (
        "majority",
        lambda data: data.update(partners={"Harbour": ["Birch of Harbour"]}),
        "partners",
    ),
    "an invented unopposed seat": (
        "majority",
        lambda data: data.update(unopposed=["Hill"], others={"Cedar": 1}),
        "log's claim",
    ),
    "fewer tickets": ("majority-round", fewer_tickets, "misstates its number of tickets"),
    "another order": ("majority-seed", swap_two_seats, "picks others"),
    "another seed": ("majority-seed", lambda data: data.update(seed=SEEDS[5]), "picks others"),
}


@pytest.mark.parametrize("name", FORGERIES)
def test_a_careful_forgery_is_caught(files, name):
    kind, change, saying = FORGERIES[name]
    with pytest.raises(AuditError, match=saying):
        verify_files(forged(files, kind, change))


def test_the_report_draws_the_seats_and_the_line_of_the_majority(office):
    set_up(office)
    count(office, "Harbour", Ash=440, Birch=460, Cedar=100)
    read_round(office, size="--size 10")
    read_round(office, lambda row: "not-found" if row["Draw"] == "11" else as_sorted(row))
    office("report --output report.html")
    page = (office.folder / "report.html").read_text(encoding="utf-8")
    for words in (
        "The margins run from 450 votes down to 2.",
        "4 needed",
        "The risk, round by round",
        "A hand count does not bear it out",
        "Draw 11:",
        SEEDS[2],
    ):
        assert words in page


def test_a_seats_own_report_confirms_nothing(office):
    set_up(office)
    assert read_round(office)["verdict"] == "confirmed"
    office("report --area West --output west.html")
    page = (office.folder / "west.html").read_text(encoding="utf-8")
    assert "confirms no single seat" in page
    assert "Confirmed" not in page


def test_evidence_in_an_open_round_shows_no_risk_from_it(office):
    set_up(office)
    first, *rest = seeded(office)
    office.record_rows([row | {"Vote": as_sorted(row)} for row in rest])
    office("export early")
    (contest,) = office.json("verify early")["contests"]
    assert (contest["sampled"], contest["risk"]) == (0, 1)
    assert office.record_rows([first | {"Vote": as_sorted(first)}])["contests"][0]["risk"] < 0.05


def test_seats_may_upload_their_own_manifests(office):
    office.write("areas.csv", "\n".join(list(SEATS)[:5]))
    set_up(office, "--areas areas.csv --sorted")
    for seat in list(SEATS)[:5]:
        piles = [f"{party},{party} of {seat},{n}" for party, n in SEATS[seat].items()]
        lines = ["Batch Name,Candidate,Number of Ballots", *piles, "Rejected,blank,10"]
        office.write(f"{seat}.csv", "\n".join(lines))
        office(f"upload --area {seat} --manifest {seat}.csv")
    assert "at least 4 of the 7 seats" in office("freeze")
    assert office.json("status")["name"] == "Ash majority"

    def read(row):
        pile = row["Batch Name"]
        return "blank" if pile == "Rejected" else f"{pile} of {row['Area']}"

    assert read_round(office, read)["verdict"] == "confirmed"
    office("export evidence")
    assert office.json("verify evidence")["complete"]
