"""Audits that strain a sheet of paper: many contests, long names and deep places."""

from tests.contests import build
from tests.pages.audits import read_ballots, seeded_round, start, table

# Neither has a space or a hyphen at which a line could break.
LONG_OFFICE = "Wasserversorgungsverbandsvorsitzendenstellvertretung"
LONG_NAME = "Ashmountainsidewhitebeamwayfaringtreespindleguelderrose"
OFFICES = [f"{LONG_OFFICE} {letter}" for letter in "ABCDEFGHIJKLMNO"]
RIVALS = [f"{LONG_NAME[:20]} {letter}" for letter in "ABCDEFGHIJKL"]


def _deep_manifest():
    header = ("Container", "Tabulator", "Batch Name", "Number of Ballots")
    rows = [
        (f"Warehouse_North_Cage_{i // 4}", f"ImageCastCentral_{i % 2}", f"{LONG_NAME}_{i}", 100)
        for i in range(10)
    ]
    return table("a_manifest_that_was_exported_with_a_very_long_name_2026-11-03.csv", header, *rows)


def long_names(path, offices=OFFICES):
    """Every contest has a ballot not found and one undecided. The last is not yet confirmed."""
    lines = [(each, LONG_NAME, 800) for each in offices] + [(o, "Birch", 150) for o in offices]
    results = table("results.csv", ("Office", "Candidate", "Votes"), *lines)
    file = start(path, results=[results], manifests=[_deep_manifest()], name=LONG_OFFICE)
    marks = [dict.fromkeys(offices, (each,)) for each in ("not-found", "undecided")]
    usual = [dict.fromkeys(offices, (LONG_NAME,)) for _ in range(22)]
    for each in usual[:10]:
        each[offices[-1]] = ("Birch",)
    read_ballots(file, seeded_round(file, 24, boards=2).pulls, marks + usual, note=LONG_NAME)
    return file


def four_long_names(path):
    """The most contests that have columns of their own on a pull list with tally sheets."""
    return long_names(path, OFFICES[:4])


def many_rivals(path):
    """A ranked contest with more candidates than a grid has ranks, and a stage for each."""
    few = {f"{name}>{RIVALS[0]}": 1 + i for i, name in enumerate(RIVALS[7:])}
    many = {f"{name}>{RIVALS[0]}": 90 + 10 * i for i, name in enumerate(RIVALS[1:7])}
    file = build.start(path, build.ranked(few | many | {RIVALS[0]: 300}))
    pulls = seeded_round(file, 6).pulls
    read_ballots(file, pulls, [{"Mayor": build.marks(">".join(RIVALS))}])
    return file
