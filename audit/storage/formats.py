"""The formats of an audit's tables, and the way from each to the next."""

import re
from functools import cache
from importlib.resources import files

from sqlalchemy import Connection

from audit.errors import AuditError
from audit.storage.damage import damaged


@cache
def formats() -> list[str]:
    """Return the format versions that this release knows, oldest first, without Alembic."""
    names = (each.name for each in (files("audit.migrations") / "versions").iterdir())
    return sorted(name[:4] for name in names if name[:4].isdigit() and name.endswith(".py"))


def known_format(name: str, version: object) -> str:
    """Return the format that a store says it has, if this release can read it."""
    if not (isinstance(version, str) and re.fullmatch("[0-9]{4}", version)):
        raise damaged(name, "it does not say which format it has")
    if version not in formats():
        raise AuditError(
            f"{name} was written by a newer release (format {version}), and is left untouched.",
            "Upgrade this program to open it.",
        )
    return version


def migrate(connection: Connection, to: str = "head") -> None:
    from alembic import command  # Slow to import, and needed only here.
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "audit.migrations:")
    command.upgrade(config, to)
