"""Knowing a browser again. Its cookie is a random key, and the server keeps no secret of its own.

So a restart signs nobody out and spoils no form, and a copy of the audit file lets nobody in.
"""

import hmac
import re
from typing import Any, cast

from flask import Flask, Request, Response, session
from flask.sessions import SessionInterface, SessionMixin

from audit.workflow.sign_ins import BROWSER_SECONDS, new_browser_key


class Browser(dict[str, Any], SessionMixin):
    def __init__(self, key: str | None) -> None:
        self.take_key(key)

    def take_key(self, key: str | None = None) -> None:
        self.fresh = key is None
        self.key = key or new_browser_key()
        # What Flask-WTF checks each form against. Only a holder of the key can work it out.
        self["csrf_token"] = hmac.new(self.key.encode(), b"forms", "sha256").hexdigest()


class Browsers(SessionInterface):
    def open_session(self, app: Flask, request: Request) -> Browser:
        key = request.cookies.get(self.get_cookie_name(app), "")
        return Browser(key if re.fullmatch("[0-9a-f]{64}", key) else None)

    def save_session(self, app: Flask, session: SessionMixin, response: Response) -> None:
        if isinstance(session, Browser) and session.fresh and not response.cache_control.public:
            response.set_cookie(
                self.get_cookie_name(app),
                session.key,
                max_age=BROWSER_SECONDS,
                secure=self.get_cookie_secure(app),
                httponly=True,
                samesite="Lax",
            )


def browser() -> Browser:
    return cast(Browser, session)
