"""Hashes of the passphrases and browsers that may use the web application."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "credentials",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("member", sa.Integer, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("kind", "role")),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("ballot_set", "round", "board")),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("expires", sa.Integer, nullable=False),
        sqlite_with_rowid=False,
    )
