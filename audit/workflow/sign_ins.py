"""Who may use the browser application. Each secret is shown once, and only its hash is kept."""

import re
import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

from audit.ledger.areas import BOARDS_TO_AN_AREA, Area
from audit.ledger.room import MEMBERS
from audit.ledger.rounds import Round
from audit.storage.files import staged
from audit.storage.store import Grant, Transaction
from audit.workflow.audit_file import AuditFile

__all__ = ["Grant"]

ADMINISTRATOR, BOARD, OBSERVER = "administrator", "board", "observer"
SECOND_READERS, AREA_ADMINISTRATOR = "second-readers", "area-administrator"
_PASSPHRASE, _BROWSER, _LINK = "passphrase", "browser", "link"
_DAY = 24 * 60 * 60
BROWSER_SECONDS = 7 * _DAY
PASSPHRASE_SECONDS = 60 * _DAY
GUESS_SECONDS = 60  # For which a wrong passphrase counts against its address.
# No vowels, so no words; no l, which reads as 1. Sixteen of them are 69 bits, too many to search
# even with the hash in hand, so a slow hash would add nothing.
_LETTERS = "bcdfghjkmnpqrstvwxyz"


def new_passphrase() -> str:
    return "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(4))


def new_browser_key() -> str:
    return secrets.token_hex(32)


def digest_of(secret: str) -> str:
    """Hash a secret, whatever its case, spaces and hyphens."""
    return sha256(re.sub("[^a-z0-9]", "", secret.lower()).encode()).hexdigest()


def keep_private(path: Path, content: bytes) -> None:
    """Write the one secret that cannot be hashed, the server's TLS key, for its owner alone."""
    with staged(path, overwrite=True) as draft:
        draft.touch(mode=0o600)
        draft.write_bytes(content)


def _now() -> int:
    return int(time.time())


@contextmanager
def _changing(file: AuditFile) -> Iterator[Transaction]:
    with file.writing() as writer:
        yield writer.transaction


def _issue(stored: Transaction, grant: Grant) -> str:
    passphrase = new_passphrase()
    expires = _now() + PASSPHRASE_SECONDS
    stored.add_credentials(_PASSPHRASE, digest_of(passphrase), [grant], expires)
    return passphrase


def issue_to_boards(
    file: AuditFile, ballot_set: int, round_number: int, boards: Sequence[int]
) -> dict[int, list[str]]:
    """Return a new passphrase for each member. Earlier ones hold until they are revoked."""
    with _changing(file) as stored:
        return {
            board: [
                _issue(stored, Grant(BOARD, ballot_set, round_number, board, member))
                for member in MEMBERS
            ]
            for board in boards
        }


def issue_to_second_readers(file: AuditFile, ballot_set: int, round_number: int) -> str:
    with _changing(file) as stored:
        return _issue(stored, Grant(SECOND_READERS, ballot_set, round_number))


def issue_to_observers(file: AuditFile) -> str:
    with _changing(file) as stored:
        return _issue(stored, Grant(OBSERVER))


def _place_in(area: Area) -> int:
    """An area's boards are numbered from 1, which leaves place 0 to name its administrator."""
    return area.board(0)


def area_number(grant: Grant) -> int:
    """Return the number of the area whose administrator holds this grant."""
    return grant.board // BOARDS_TO_AN_AREA


def invite(file: AuditFile, areas: Sequence[Area]) -> dict[Area, str]:
    """Return a new key for each area's administrator. It takes the place of any earlier one."""
    keys = {}
    with _changing(file) as stored:
        for area in areas:
            place, name = _place_in(area), f"Administrator of {area.name}"
            stored.remove_credentials(role=AREA_ADMINISTRATOR, board=place)
            keys[area] = _issue(stored, Grant(AREA_ADMINISTRATOR, board=place, name=name))
    return keys


def withdraw_invitation(file: AuditFile, area: Area) -> None:
    revoke(file, role=AREA_ADMINISTRATOR, board=_place_in(area))


def invitations(file: AuditFile) -> dict[int, bool]:
    """Return the numbers of the areas that have a link, and whether anyone is signed in by it."""
    with file.store.reading() as stored:
        return {
            area_number(grant): kind == _BROWSER
            for kind in (_PASSPHRASE, _BROWSER)
            for grant in stored.grants_in_role(kind, AREA_ADMINISTRATOR, _now())
        }


def revoke_board(file: AuditFile, ballot_set: int, current: Round, board: int) -> None:
    """A board that stays in its area has the same number in every set and round."""
    if current.area_boards:
        revoke(file, role=BOARD, board=board)
    else:
        revoke(file, role=BOARD, ballot_set=ballot_set, round=current.number, board=board)


def revoke(file: AuditFile, **matching: str | int) -> None:
    """Withdraw passphrases and sign browsers out, by the fields of their grants."""
    with _changing(file) as stored:
        stored.remove_credentials(**matching)


def _find(file: AuditFile, kind: str, secret: str) -> list[Grant]:
    with file.store.reading() as stored:
        return stored.find_credentials(kind, digest_of(secret), _now())


def grants_of_passphrase(file: AuditFile, passphrase: str) -> list[Grant]:
    return _find(file, _PASSPHRASE, passphrase)


def replace_link(file: AuditFile, digest: str) -> None:
    """Make the key with this hash the administrator's one link, at every server of this audit."""
    with _changing(file) as stored:
        stored.remove_credentials(kind=_LINK)
        # It has a role of its own, so that it outlasts signing administrators out.
        stored.add_credentials(_LINK, digest, [Grant(_LINK)], _now() + PASSPHRASE_SECONDS)


def is_link(file: AuditFile, key: str) -> bool:
    return bool(_find(file, _LINK, key))


def count_guesses(file: AuditFile, address: str) -> int:
    with file.store.reading() as stored:
        return stored.count_guesses(sha256(address.encode()).hexdigest(), _now())


def note_guess(file: AuditFile, address: str) -> None:
    with _changing(file) as stored:
        stored.add_guess(sha256(address.encode()).hexdigest(), _now(), _now() + GUESS_SECONDS)


def grants_of_browser(file: AuditFile, key: str) -> list[Grant]:
    return _find(file, _BROWSER, key)


def admit(file: AuditFile, digest: str, grants: Sequence[Grant]) -> None:
    """Let the browser whose key has this hash in, with these grants and no others."""
    with _changing(file) as stored:
        stored.remove_credentials(digest=digest)
        stored.add_credentials(_BROWSER, digest, grants, _now() + BROWSER_SECONDS)


def joined(held: Sequence[Grant], new: Grant) -> list[Grant]:
    """Return a browser's grants after a sign-in. Only a board's two members may share one."""
    others = (each for each in held if each.member != new.member)
    same_board = [each for each in others if each._replace(member=new.member, name="") == new]
    return sorted([*same_board, new])
