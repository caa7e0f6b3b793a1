"""Figures that disagree by as much as a lead.

They stop the audit of a contest. In a majority they only keep the sample out of that one seat,
which the others must then make up for.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from audit.errors import AuditError
from audit.workflow.setting_up.request import Request


class Doubts:
    def __init__(self, request: Request) -> None:
        self._is_seat = bool(request.contests.majority)
        self.found: list[AuditError] = []

    @contextmanager
    def noted(self) -> Iterator[None]:
        """Keep a refusal that is raised about one seat of a majority, and go on."""
        try:
            yield
        except AuditError as error:
            if not self._is_seat:
                raise
            self.found.append(error)
