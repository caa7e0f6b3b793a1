"""Where the paper is."""

from typing import NamedTuple


class Batch(NamedTuple):
    """One labelled stack of ballots. A field that the manifest lacks is empty."""

    manifest: str  # Which manifest lists it, where there are several.
    container: str
    location: str
    tabulator: str
    name: str
    ballots: int
