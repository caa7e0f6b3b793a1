"""A check value for each batch, tables for large contents and wrong guesses, and PostgreSQL."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    # Batches that are stored already get none, since no row of the record is ever changed.
    op.add_column("batches", sa.Column("check_value", sa.LargeBinary))
    op.create_table(
        "blobs",
        sa.Column("sha256", sa.Text, primary_key=True),
        sa.Column("part", sa.Integer, primary_key=True),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "guesses",
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("expires", sa.Integer, nullable=False),
    )
    if op.get_context().dialect.name == "sqlite":
        _guard_sqlite()
    else:
        _widen_integers()
        _guard_postgresql()


def _guard_sqlite() -> None:
    for change in ("update", "delete"):
        op.execute(
            f"CREATE TRIGGER blobs_no_{change} BEFORE {change} ON blobs "
            "BEGIN SELECT RAISE(ABORT, 'an audit is only ever added to'); END"
        )


def _widen_integers() -> None:
    """Give PostgreSQL's integers the 64 bits that SQLite's have."""
    tables = sa.inspect(op.get_bind())
    for table in ("events", "batches", "blobs", "credentials", "guesses"):
        for column in tables.get_columns(table):
            if isinstance(column["type"], sa.Integer):
                op.alter_column(table, column["name"], type_=sa.BigInteger)


def _guard_postgresql() -> None:
    refuse = "RAISE integrity_constraint_violation USING MESSAGE = 'an audit is only ever added to'"
    op.execute(
        f"CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN {refuse}; "
        "END $$"
    )
    for table in ("events", "batches", "inputs", "blobs"):
        for change in ("update", "delete", "truncate"):
            name = f"{table}_no_{change}"
            op.execute(
                f"CREATE TRIGGER {name} BEFORE {change} ON {table} EXECUTE FUNCTION refuse_change()"
            )
            op.execute(f"ALTER TABLE {table} ENABLE ALWAYS TRIGGER {name}")
    # The highest number that the log has held, which shows up a log with its end cut off.
    op.create_table("log_end", sa.Column("number", sa.BigInteger, nullable=False))
    op.execute("INSERT INTO log_end VALUES (0)")
    op.execute(
        f"""
        CREATE FUNCTION move_log_end() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            UPDATE log_end SET number = (SELECT max(number) FROM added)
            WHERE number < (SELECT min(number) FROM added);
            IF NOT FOUND THEN {refuse}; END IF;
            RETURN NULL;
        END $$
        """
    )
    op.execute(
        "CREATE TRIGGER events_no_replace AFTER INSERT ON events REFERENCING NEW TABLE AS added "
        "EXECUTE FUNCTION move_log_end()"
    )
    op.execute("ALTER TABLE events ENABLE ALWAYS TRIGGER events_no_replace")
