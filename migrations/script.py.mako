"""${message}"""

import sqlalchemy as sa
from alembic import op

revision = ${repr(up_revision)}
down_revision = ${repr(down_revision)}


def upgrade() -> None:
    # Rebuilding a table drops its triggers: create them again here.
    ${upgrades if upgrades else "pass"}
