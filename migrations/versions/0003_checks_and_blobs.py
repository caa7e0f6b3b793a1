"""A check value for each batch, and a table for large contents that the log names by hash."""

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
    for change in ("update", "delete"):
        op.execute(
            f"CREATE TRIGGER blobs_no_{change} BEFORE {change} ON blobs "
            "BEGIN SELECT RAISE(ABORT, 'an audit is only ever added to'); END"
        )
