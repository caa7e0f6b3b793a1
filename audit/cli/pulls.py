"""A pull list at the terminal."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from audit.cli.common import say, say_columns
from audit.ledger.pulling import Pull, place_of
from audit.ledger.state import BallotSet
from audit.names import listed
from audit.numerals import plural
from audit.wording.outcomes import unit_names
from audit.workflow.outputs import is_page

ANY_SHEET = "FILE"  # For a pull list whose file is not known, or is not yet written.


def sheet_named(output: Path | None) -> str:
    """Return the file that the boards will fill in."""
    return str(output) if output and not is_page(output) else ANY_SHEET


def say_shares(shares: Mapping[int | None, int]) -> None:
    if len(shares) == 1:
        say(f"The whole list is for board {next(iter(shares))}.")
        return
    each = (f"board {board} has {count:,}" for board, count in shares.items())
    say(f"The list is shared out: {listed(each)}.")


def say_extras(extras: int) -> None:
    say(f"So that every area has something to read, the list has {plural(extras, 'extra draw')}.")


def not_in_manifest(draws: int) -> str:
    return (
        f"The manifest lacks {draws:,} of the ballots that were drawn. Those are already counted "
        "as not found, so nobody needs to look for them."
    )


def say_pulls(ballot_set: BallotSet, pulls: Sequence[Pull], *, boards: bool = True) -> None:
    columns = {}
    if len({pull.area for pull in pulls}) > 1:
        columns["Area"] = [pull.area for pull in pulls]
    columns[unit_names(ballot_set)[0].capitalize()] = [place_of(pull) for pull in pulls]
    places = len(columns)
    if any(pull.imprinted for pull in pulls):
        columns["Imprinted id"] = [pull.imprinted for pull in pulls]
    columns["Draw"] = [str(pull.draw) for pull in pulls]
    if boards:
        columns["Board"] = [str(pull.board or "-") for pull in pulls]
    say_columns(columns, left=places)
