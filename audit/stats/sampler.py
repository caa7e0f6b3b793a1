"""Which ballots a seed picks."""

from collections.abc import Iterable
from hashlib import sha256
from itertools import count

from audit.errors import AuditError


def draw_sample(seed: str, ballots: int, size: int, *, exclude: Iterable[int] = ()) -> list[int]:
    """Return `size` different ballot numbers from 1 to `ballots`, in the order drawn.

    Try i = 1, 2, … picks 1 + (SHA-256 of "<seed>,<i>" as a big-endian number) mod `ballots`.
    A ballot already picked, or in `exclude` (earlier rounds), is passed over.
    """
    if not isinstance(seed, str):
        raise AuditError("A seed is text, since it may begin with 0.", "Put it in quotes.")
    taken = dict.fromkeys(exclude)
    earlier = len(taken)
    if not 0 <= size <= ballots - earlier:
        raise ValueError(f"size must be from 0 to the {ballots - earlier} ballots left, got {size}")
    text = seed.encode("ascii").replace(b"%", b"%%") + b",%d"
    tries, from_bytes = count(1), int.from_bytes
    # Each try adds at most one ballot, so a run of this many never overshoots.
    while wanted := earlier + size - len(taken):
        for _, i in zip(range(wanted), tries, strict=False):
            taken[1 + from_bytes(sha256(text % i).digest()) % ballots] = None
    return list(taken)[earlier:]


def extra_ballot(seed: str, area: str, ballots: int) -> int:
    """Return a ballot for an area with nothing to count: 1 + SHA-256 of "<seed>,<area>" mod N."""
    return 1 + int.from_bytes(sha256(f"{seed},{area}".encode()).digest()) % ballots
