"""A majority at the prompt, in a real pseudo-terminal."""

from tests.majority.parliaments import SEATS, as_sorted, results, seeded, set_up
from tests.office import SEEDS, read_csv
from tests.test_session import answer, finish, start


def test_from_an_empty_folder_to_a_report(office):
    office.write("results.csv", results())
    terminal = start()
    answer(
        terminal,
        ("results file", "results.csv"),
        ("A contest to audit", "m"),
        ("The party", "Ash"),
        ("Another party", ""),
        ("whole parliament", "7"),
        ("seats needed", ""),
        ("won by most votes", "y"),
        ("The manifest", ""),
        ("Risk limit", ""),
        ("Is all that right?", "c"),
        ("Papers sorted by candidate", "4"),
        ("full bundle", "50"),
        ("usual method", "y"),
        ("Is all that right?", "y"),
        ("Next round", "2"),
        ("The digits", SEEDS[0]),
        ("How many boards", ""),
        ("Read it back", "y"),
    )
    terminal.expect_exact("Which seat's ballots")
    rows = read_csv("audit-round-1.csv")
    for area in dict.fromkeys(row["Area"] for row in rows):
        terminal.sendline(area)
        for row in (row for row in rows if row["Area"] == area):
            answer(terminal, (f"ballot {row['Ballot Number']}", as_sorted(row)))
        answer(terminal, ("Enter", ""))
        terminal.expect_exact(["Which seat's ballots", "Not yet confirmed"])
    for seat in list(SEATS)[:4]:
        answer(terminal, ("Next round", "h"), ("Which seat", seat))
        answer(terminal, *((f"Votes for {party}", str(n)) for party, n in SEATS[seat].items()))
        totals = ("Write-in", ""), ("no valid vote", "10"), ("not be decided", "")
        answer(terminal, *totals, ("counted in all", "1010"), ("Are those right", "y"))
        if terminal.expect_exact(["How large should", "Do that next?", "Confirmed: Ash won"]) == 1:
            terminal.sendline("n")
    terminal.expect_exact("Wrote the report")
    finish(terminal)
    assert (office.contest()["verdict"], office.contest()["sampled"]) == ("confirmed", 2)


def test_a_seat_that_was_not_drawn_is_told_so(office):
    set_up(office)
    seeded(office)
    assert "nothing to pull" in office("draw --area Harbour")
    assert "nothing left to enter" in office("session --area Harbour")


def test_the_papers_say_that_bundles_are_numbered_before_the_dice(office):
    set_up(office)
    assert "before the dice are rolled" in " ".join(office("draw").split())
    office(f"draw --seed {SEEDS[0]} --output papers.html")
    page = (office.folder / "papers.html").read_text(encoding="utf-8")
    assert page.count("must have been numbered before the dice were rolled") == 4
    assert page.count("Fingerprint of entry") == 1
