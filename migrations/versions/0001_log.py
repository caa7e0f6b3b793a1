"""The log, the batches and the input files, none of which can be changed once written."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    on_sqlite = op.get_context().dialect.name == "sqlite"
    if on_sqlite:
        op.execute("PRAGMA application_id = 0x41554454")
    op.create_table(
        "events",
        sa.Column("number", sa.Integer, primary_key=True),
        *(
            sa.Column(name, sa.Text, nullable=False)
            for name in ("at", "by", "kind", "data", "hash")
        ),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "batches",
        sa.Column("ballot_set", sa.Integer, primary_key=True),
        sa.Column("last_ballot", sa.Integer, primary_key=True),
        sa.Column("place", sa.Integer, primary_key=True),
        *(
            sa.Column(name, sa.Text, nullable=False)
            for name in ("manifest", "container", "location", "tabulator", "name")
        ),
        sa.Column("ballots", sa.Integer, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "inputs",
        sa.Column("sha256", sa.Text, primary_key=True),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
    if on_sqlite:  # PostgreSQL holds audits from format 0003 on, and gets its guards there.
        _guard_sqlite()


def _guard_sqlite() -> None:
    for table in ("events", "batches", "inputs"):
        for change in ("update", "delete"):
            op.execute(
                f"CREATE TRIGGER {table}_no_{change} BEFORE {change} ON {table} "
                "BEGIN SELECT RAISE(ABORT, 'an audit is only ever added to'); END"
            )
    # REPLACE deletes the old row without firing the delete trigger.
    op.execute(
        "CREATE TRIGGER events_no_replace BEFORE INSERT ON events "
        "WHEN NEW.number <= (SELECT max(number) FROM events) "
        "BEGIN SELECT RAISE(ABORT, 'an audit is only ever added to'); END"
    )
