"""An area's files on their way into the audit. Large ones are read while a page shows progress."""

import threading
from collections.abc import Callable

from werkzeug.datastructures import MultiDict

from audit.errors import AuditError
from audit.workflow.setting_up.request import OnProgress

PATIENCE_SECONDS = 8  # After this, the reading goes on while a page shows the progress.


class AreaUpload:
    def __init__(self, work: Callable[[OnProgress], None], form: MultiDict[str, str]) -> None:
        self.form = form  # To fill the form in again, if the files are refused.
        self.progress = 0, 1
        # This stands if the work ends in a fault of the program.
        self.refusal: AuditError | None = AuditError(
            "The program has a fault, and did not finish reading these files.",
            "Tell the state’s administrator.",
        )
        self._reader = threading.Thread(target=self._read, args=[work], daemon=True)
        self._reader.start()

    @property
    def is_reading(self) -> bool:
        return self._reader.is_alive()

    def wait(self) -> None:
        self._reader.join(PATIENCE_SECONDS)

    def _read(self, work: Callable[[OnProgress], None]) -> None:
        try:
            work(self._advance)
            self.refusal = None
        except AuditError as error:
            self.refusal = error

    def _advance(self, done: int, of: int) -> None:
        self.progress = done, of
