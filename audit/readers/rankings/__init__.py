"""Published files of rankings. They say how ballots were ranked, and not where the paper is."""

import re
from collections.abc import Callable
from typing import NamedTuple

from audit.readers.rankings import blt, preflib, raire
from audit.readers.rankings.ballots import RankedFile


class RankingFormat(NamedTuple):
    name: str
    start: re.Pattern[str]  # What a file of this format begins with.
    read: Callable[[str, str], RankedFile]  # Given the file's name and its text.


_FORMATS = (
    RankingFormat("PrefLib", preflib.START, preflib.read),
    RankingFormat("BLT", blt.START, blt.read),
    RankingFormat("RAIRE", raire.BALLOTS_START, raire.read_ballots),
    RankingFormat("RAIRE", raire.PROFILE_START, raire.read_profile),
    RankingFormat("RAIRE JSON", raire.JSON_START, raire.read_json),
)


def format_of(start: str) -> RankingFormat | None:
    """Return the format of the file that begins with this text."""
    start = "\n".join(filter(None, map(str.strip, start.splitlines())))
    return next((each for each in _FORMATS if each.start.match(start)), None)
