"""What to say when a store does not hold what was written to it."""

from audit.errors import Mismatch


def damaged(name: str, why: str) -> Mismatch:
    return Mismatch(
        f"{name} is damaged, cut off or changed outside this program: {why.rstrip('.')}.",
        "Keep it as it is, since it may hold entries that no backup has. If it is a copy, copy the "
        "original again. If you go on from a copy of a backup, first enter again everything that "
        "was entered after that backup was made, with the same round sizes and seeds.",
    )
