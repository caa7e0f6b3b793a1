"""How much work a round is."""

# A board finds, reads and puts back 20 to 25 scattered ballots an hour.
BALLOTS_PER_BOARD_HOUR = 22.5
# These two are this project's own rough figures: to sort a stack by candidate and count it twice,
# and to fetch, unseal and reseal one batch.
_SORTED_PER_BOARD_HOUR = 600
_BATCHES_PER_BOARD_HOUR = 10


def board_hours(ballots: int, batches: int | None = None) -> float:
    """Return the work of reading scattered ballots or, given `batches`, of counting those whole."""
    if batches is None:
        return ballots / BALLOTS_PER_BOARD_HOUR
    return batches / _BATCHES_PER_BOARD_HOUR + ballots / _SORTED_PER_BOARD_HOUR


def hand_count_is_less_work(size: int, unread: int) -> bool:
    """A count goes through whole stacks, so it beats fetching half of them one at a time."""
    return size > 0 and 2 * size >= unread
