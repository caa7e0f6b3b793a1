"""The events of a majority audit. No table changes, but earlier releases cannot read them."""

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    pass
