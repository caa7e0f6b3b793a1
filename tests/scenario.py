"""An audit that uses every command that writes, for the tests of the record."""

from tests.office import SEED, SEEDS, TWO_CONTESTS, read_csv, write_csv


def _fill_in(office):
    rows = read_csv("pull.csv")
    for i, row in enumerate(row for row in rows if row["Audit Board"] == "1"):
        row |= {"Mayor": "Ash" if i % 9 else "Birch", "Levy": "Yes" if i % 3 else "No"}
    write_csv("filled.csv", rows)


def _files(office):
    office.manifest(*[245] * 4)
    office.write("results.csv", TWO_CONTESTS)


# A step is a command, or a function that prepares files for the next one.
STEPS = [
    _files,
    "init --results results.csv --manifest manifest.csv --ballots 1000 --name 'Ynys Môn'",
    "draw --size 9",
    "draw --cancel",
    "draw --size 40",
    f"draw --seed {SEEDS[0]}",
    f"correct 5 --reason Mistyped --seed {SEED} --none-pulled",
    "draw --boards 2 --output pull.csv",
    _fill_in,
    "record --file filled.csv",
    "record --board 2 --contest Mayor Ash=19 Birch=1 blank=1",
    "record --board 2 --contest Levy Yes=10 No=11",
    "correct 25 --reason 'Wrong sheet' --void",
    "record --board 2 --contest Mayor Ash=19 Birch=1 write-in=1",
    "correct 9 --reason Misread --contest Levy undecided",
    "hand-count --contest Levy",
    "hand-count --contest Levy Yes=502 No=458 --ballots 999",
    "correct 31 --reason Recounted Yes=520 No=440 --ballots 999",
    "add --winner Cedar --ballots 5000 --contest Ward --prior 2,3",
    "record --contest Ward Cedar=60 Other=4",
    "correct 35 --reason 'Digit dropped' Cedar=60 Other=40",
    "record --contest Ward Cedar=70 --size 1000",
    "correct 37 --reason 'Extra zero' --size 100",
    "record --contest Ward Other=30",
    "report",
    "backup copy.db",
    "export evidence",
]


def play(office):
    for step in STEPS:
        step(office) if callable(step) else office(step)
