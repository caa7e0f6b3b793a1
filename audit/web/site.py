"""What one running server knows beside the audit file."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from flask import current_app

from audit.workflow import sign_ins
from audit.workflow.audit_file import AuditFile, View
from audit.workflow.locations import Location
from audit.workflow.sign_ins import ADMINISTRATOR, Grant, digest_of

if TYPE_CHECKING:
    from audit.web.area_uploads import AreaUpload
    from audit.web.majority_standing import MajorityStanding
    from audit.web.previews import Preview
    from audit.web.set_up_reading import HeldSetUp
    from audit.workflow.setting_up.area_checks import AreaCheck
    from audit.workflow.setting_up.freezing import Frozen


@dataclass
class Site:
    path: Location
    by: str | None = None  # The administrator, until a browser gives another name.
    shared_url: str | None = None  # Where other devices reach it. None on loopback.
    certificate: str = ""  # The fingerprint of one that this program made.
    uploads: dict[str, "HeldSetUp"] = field(default_factory=dict)
    # What was last made for the observers, by name, with the hash of its last entry.
    published: dict[str, tuple[str, bytes]] = field(default_factory=dict)
    # While the set-up is open. Each is slow to make, and is kept with what it was made from.
    area_checks: dict[str, tuple[dict[str, str], "AreaCheck"]] = field(default_factory=dict)
    area_uploads: dict[str, "AreaUpload"] = field(default_factory=dict)  # Each one's latest.
    area_previews: dict[str, list["Preview"]] = field(default_factory=dict)  # Of its manifests.
    preview: tuple[object, "Frozen"] | None = None
    majority: tuple[str, "MajorityStanding"] | None = None  # With the hash that it rests on.
    endings: dict[int, tuple[str, bool]] = field(default_factory=dict)  # By set, at a log's head.
    _link: str = ""  # The hash of the administrator's key, until there is a file.
    _waiting: set[str] = field(default_factory=set)  # Browsers let in before there was a file.
    _file: AuditFile | None = None
    _turn: threading.Lock = field(default_factory=threading.Lock)
    _lock: threading.RLock = field(default_factory=threading.RLock)

    def new_link_key(self) -> str:
        """Return the administrator's key. It holds until any server of this audit makes one."""
        key = secrets.token_hex(16)
        with self._lock:
            if self.opened:
                sign_ins.replace_link(self.file, digest_of(key))
            else:
                self._link = digest_of(key)
        return key

    @property
    def opened(self) -> AuditFile | None:
        """The audit file, once this server or a command has made it."""
        if self._file:  # Without the lock, which another thread may hold while it writes.
            return self._file
        with self._lock:
            if self._file is None and self.path.exists():
                file = AuditFile(self.path, serving=True)
                file.current()
                if self._link:
                    sign_ins.replace_link(file, self._link)
                for digest in self._waiting:
                    sign_ins.admit(file, digest, [Grant(ADMINISTRATOR)])
                self._file = file
            return self._file

    @property
    def file(self) -> AuditFile:
        return self.opened or AuditFile(self.path)

    @contextmanager
    def snapshot_in_turn(self) -> Iterator[View]:
        """Yield the audit for a quick page that every area asks for every few seconds.

        They take turns at one copy. All at once, each would replay the log to make its own.
        """
        with self._turn, self.file.snapshot() as view:
            yield view

    def grants_of_passphrase(self, typed: str) -> list[Grant]:
        if not self.opened:
            is_link = secrets.compare_digest(digest_of(typed), self._link)
            return [Grant(ADMINISTRATOR)] if is_link else []
        if sign_ins.is_link(self.file, typed):
            return [Grant(ADMINISTRATOR)]
        return sign_ins.grants_of_passphrase(self.file, typed)

    def grants_of_browser(self, key: str) -> list[Grant]:
        if self.opened:
            return sign_ins.grants_of_browser(self.file, key)
        return [Grant(ADMINISTRATOR)] if digest_of(key) in self._waiting else []

    def admit(self, key: str, grants: list[Grant]) -> None:
        with self._lock:
            if self.opened:
                sign_ins.admit(self.file, digest_of(key), grants)
            else:
                self._waiting.add(digest_of(key))

    def dismiss(self, key: str) -> None:
        with self._lock:
            self._waiting.discard(digest_of(key))
            if self.opened:
                sign_ins.revoke(self.file, digest=digest_of(key))


def site() -> Site:
    running: Site = current_app.extensions["site"]
    return running
