"""Types of column that hold the same values in PostgreSQL as in SQLite."""

import re

from sqlalchemy import BigInteger, Dialect, Integer, Text, TypeDecorator

# PostgreSQL's text cannot hold NUL. It is stored as U+0001 and "0", and U+0001 as itself and "1".
_ESCAPE = "\x01"
_ESCAPED = re.compile(f"{_ESCAPE}([01])")


def without_nul(text: str) -> str:
    return text.replace(_ESCAPE, f"{_ESCAPE}1").replace("\x00", f"{_ESCAPE}0")


class _EscapedText(TypeDecorator[str]):
    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and without_nul(value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        if isinstance(value, str) and _ESCAPE in value:
            return _ESCAPED.sub(lambda found: chr(int(found[1])), value)
        return value


TEXT = Text().with_variant(_EscapedText(), "postgresql")
WHOLE = Integer().with_variant(BigInteger(), "postgresql")  # SQLite's have 64 bits already.
