"""The formats of an audit's tables, and the way from each to the next."""

from functools import cache
from importlib.resources import files

from sqlalchemy import Connection


@cache
def formats() -> list[str]:
    """Return the format versions that this release knows, oldest first, without Alembic."""
    names = (each.name for each in (files("audit.migrations") / "versions").iterdir())
    return sorted(name[:4] for name in names if name[:4].isdigit() and name.endswith(".py"))


def migrate(connection: Connection, to: str = "head") -> None:
    from alembic import command  # Slow to import, and needed only here.
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "audit.migrations:")
    command.upgrade(config, to)
