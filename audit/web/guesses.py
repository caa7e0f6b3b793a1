"""The limit on wrong passphrases, which every server of one audit counts together."""

import threading
import time

from flask import Response, abort, make_response, request

from audit.web import access
from audit.web.site import site
from audit.workflow import sign_ins

MOST_GUESSES = 10  # From one address, within sign_ins.GUESS_SECONDS.


class GuessLimit:
    def __init__(self) -> None:
        # Until there is an audit to keep them in: each guess's address, and when it stops counting.
        self._early: list[tuple[str, float]] = []
        self._lock = threading.Lock()

    def _counted(self, address: str) -> int:
        with self._lock:
            self._early = [each for each in self._early if each[1] > time.monotonic()]
            early = sum(guesser == address for guesser, _ in self._early)
        file = site().opened
        return early + (sign_ins.count_guesses(file, address) if file else 0)

    def _note(self, address: str) -> None:
        if file := site().opened:
            sign_ins.note_guess(file, address)
        else:
            with self._lock:
                self._early.append((address, time.monotonic() + sign_ins.GUESS_SECONDS))

    def sign_in(self) -> Response:
        """Serve the sign-in page, unless this address has guessed too often."""
        address = request.remote_addr or ""
        if self._counted(address) >= MOST_GUESSES:
            abort(429)
        response = make_response(access.sign_in())
        if response.status_code == 403:
            self._note(address)
        return response
