"""The tables. Triggers in the migrations keep those of the record from being changed."""

from sqlalchemy import Column, LargeBinary, MetaData, Table

from audit.storage.column_types import TEXT, WHOLE

metadata = MetaData()

events = Table(
    "events",
    metadata,
    Column("number", WHOLE, primary_key=True),
    Column("at", TEXT, nullable=False),
    Column("by", TEXT, nullable=False),
    Column("kind", TEXT, nullable=False),
    Column("data", TEXT, nullable=False),
    Column("hash", TEXT, nullable=False),
    # SQLite then remembers the highest number, which shows up a log with its end cut off.
    sqlite_autoincrement=True,
)

# Keyed so that a ballot's batch is one look-up, however long the manifest.
batches = Table(
    "batches",
    metadata,
    Column("ballot_set", WHOLE, primary_key=True),
    Column("last_ballot", WHOLE, primary_key=True),
    Column("place", WHOLE, primary_key=True),  # In the manifest, from 1.
    Column("manifest", TEXT, nullable=False),
    Column("container", TEXT, nullable=False),
    Column("location", TEXT, nullable=False),
    Column("tabulator", TEXT, nullable=False),
    Column("name", TEXT, nullable=False),
    Column("ballots", WHOLE, nullable=False),
    Column("check_value", LargeBinary),  # Empty in batches stored before format 0003.
    sqlite_with_rowid=False,
)

inputs = Table(
    "inputs",
    metadata,
    Column("sha256", TEXT, primary_key=True),
    Column("content", LargeBinary, nullable=False),
)

# Large contents that the log names by hash, each in parts.
blobs = Table(
    "blobs",
    metadata,
    Column("sha256", TEXT, primary_key=True),
    Column("part", WHOLE, primary_key=True),  # From 0.
    Column("content", LargeBinary, nullable=False),
)

RECORD = (events, batches, inputs, blobs)

# Who may use the browser application. It is no part of the record, and holds only hashes.
credentials = Table(
    "credentials",
    metadata,
    Column("digest", TEXT, primary_key=True),
    Column("member", WHOLE, primary_key=True),  # Both members may share one browser.
    Column("kind", TEXT, nullable=False),  # "passphrase", "link" or "browser".
    Column("role", TEXT, nullable=False),
    Column("ballot_set", WHOLE, nullable=False),
    Column("round", WHOLE, nullable=False),
    Column("board", WHOLE, nullable=False),
    Column("name", TEXT, nullable=False),
    Column("expires", WHOLE, nullable=False),  # Seconds since 1970.
    sqlite_with_rowid=False,
)

# Wrong passphrases, for as long as they count against the address that they came from.
guesses = Table(
    "guesses",
    metadata,
    Column("digest", TEXT, nullable=False),  # Of the address.
    Column("expires", WHOLE, nullable=False),
)
