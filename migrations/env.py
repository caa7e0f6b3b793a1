"""Runs migrations on the program's own connection, or on the file named by `-x db=FILE`."""

from alembic import context
from sqlalchemy import URL, Connection, create_engine

from audit.storage.models import metadata


def migrate(connection: Connection) -> None:
    context.configure(connection=connection, target_metadata=metadata, render_as_batch=True)
    context.run_migrations()


if given := context.config.attributes.get("connection"):
    migrate(given)
else:
    url = URL.create("sqlite", database=context.get_x_argument(as_dictionary=True)["db"])
    with create_engine(url).begin() as own:
        migrate(own)
