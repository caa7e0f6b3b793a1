"""How much work a round is."""

# A board finds, reads and puts back 20 to 25 scattered ballots an hour.
BALLOTS_PER_BOARD_HOUR = 22.5


def hand_count_is_less_work(size: int, unread: int) -> bool:
    """A count goes through whole stacks, so it beats fetching half of them one at a time."""
    return size > 0 and 2 * size >= unread
