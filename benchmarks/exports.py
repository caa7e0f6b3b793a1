"""A made-up Dominion CSV export with its manifest: `python -m benchmarks.exports FOLDER`."""

import csv
from pathlib import Path

import click
import numpy as np

BATCH = 200  # Cards.
TABULATORS = 8
STYLES = 4
# For each contest in turn, its candidates' shares. What is left over is blank or overvoted.
SHARES = ((0.52, 0.44), (0.48, 0.40, 0.08), (0.55, 0.41), (0.40, 0.30, 0.15, 0.08, 0.03))
OVERVOTED = 0.002
NAMES = ("Ash", "Birch", "Cedar", "Elm", "Fir")
_IDS = ("CvrNumber", "TabulatorNum", "BatchId", "RecordId", "ImprintedId", "BallotType")


def write_export(folder: Path, cards: int, contests: int = 60, seed: int = 1) -> tuple[Path, Path]:
    """Write cvr.csv and manifest.csv. Ash wins each of Contest 1, Contest 2 and so on.

    The first half of the contests are on every card, and each of the rest is on one style.
    """
    dice = np.random.default_rng(seed)
    shares = [SHARES[contest % len(SHARES)] for contest in range(contests)]
    export, manifest = folder / "cvr.csv", folder / "manifest.csv"
    with export.open("w", newline="") as records, manifest.open("w", newline="") as listing:
        csv.writer(records).writerows(_headings(shares))
        listing.write("Tabulator,Batch Name,Number of Ballots\n")
        for index, first in enumerate(range(0, cards, BATCH)):
            size = min(BATCH, cards - first)
            tabulator, batch = index % TABULATORS + 1, index // TABULATORS + 1
            listing.write(f"{tabulator},{batch},{size}\n")
            styles = dice.integers(STYLES, size=size)
            for card, votes in enumerate(_votes(dice, shares, styles), 1):
                place = f"{tabulator},{batch},{card},{tabulator}-{batch}-{card}"
                records.write(f"{first + card},{place},{styles[card - 1]}{votes}\r\n")
    return export, manifest


def _headings(shares: list[tuple[float, ...]]) -> list[list[str]]:
    titles = [f"Contest {n} (Vote For=1)" for n, each in enumerate(shares, 1) for _ in each]
    names = [name for each in shares for name in NAMES[: len(each)]]
    above_ids = [""] * len(_IDS)
    return [
        ["Made-up election", "5.17", *above_ids[2:], *[""] * len(names)],
        [*above_ids, *titles],
        [*above_ids, *names],
        [*_IDS, *[""] * len(names)],
    ]


def _votes(
    dice: np.random.Generator, shares: list[tuple[float, ...]], styles: np.ndarray
) -> list[str]:
    """Return each card's cells, with a comma before each."""
    columns = []
    for contest, each in enumerate(shares):
        chances = dice.random(len(styles))
        marked = np.searchsorted(np.cumsum(each), chances)[:, None] == np.arange(len(each))
        marked[chances > 1 - OVERVOTED, :2] = True
        cells = np.where(marked, ord("1"), ord("0")).astype(np.uint8)
        if 2 * contest >= len(shares):
            cells[styles != contest % STYLES] = ord(" ")
        columns.append(cells)
    cells = np.hstack(columns)
    text = np.full((len(styles), 2 * cells.shape[1]), ord(","), np.uint8)
    text[:, 1::2] = cells
    return [row.tobytes().replace(b" ", b"").decode() for row in text]


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--cards", default=1_000_000)
@click.option("--contests", default=60)
def main(folder: Path, cards: int, contests: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    click.echo(" ".join(map(str, write_export(folder, cards, contests))))


if __name__ == "__main__":
    main()
