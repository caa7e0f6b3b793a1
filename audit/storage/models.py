"""The tables. Triggers in the migrations keep all but the credentials from being changed."""

from sqlalchemy import Column, Integer, LargeBinary, MetaData, Table, Text

metadata = MetaData()

events = Table(
    "events",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("at", Text, nullable=False),
    Column("by", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("data", Text, nullable=False),
    Column("hash", Text, nullable=False),
    # SQLite then remembers the highest number, which shows up a log with its end cut off.
    sqlite_autoincrement=True,
)

# Keyed so that a ballot's batch is one look-up, however long the manifest.
batches = Table(
    "batches",
    metadata,
    Column("ballot_set", Integer, primary_key=True),
    Column("last_ballot", Integer, primary_key=True),
    Column("place", Integer, primary_key=True),  # In the manifest, from 1.
    Column("manifest", Text, nullable=False),
    Column("container", Text, nullable=False),
    Column("location", Text, nullable=False),
    Column("tabulator", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("ballots", Integer, nullable=False),
    Column("check_value", LargeBinary),  # Empty in batches stored before format 0003.
    sqlite_with_rowid=False,
)

inputs = Table(
    "inputs",
    metadata,
    Column("sha256", Text, primary_key=True),
    Column("content", LargeBinary, nullable=False),
)

# Large contents that the log names by hash, each in parts.
blobs = Table(
    "blobs",
    metadata,
    Column("sha256", Text, primary_key=True),
    Column("part", Integer, primary_key=True),  # From 0.
    Column("content", LargeBinary, nullable=False),
)

# Who may use the browser application. It is no part of the record, and holds only hashes.
credentials = Table(
    "credentials",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("member", Integer, primary_key=True),  # Both members may share one browser.
    Column("kind", Text, nullable=False),  # "passphrase" or "browser".
    Column("role", Text, nullable=False),
    Column("ballot_set", Integer, nullable=False),
    Column("round", Integer, nullable=False),
    Column("board", Integer, nullable=False),
    Column("name", Text, nullable=False),
    Column("expires", Integer, nullable=False),  # Seconds since 1970.
    sqlite_with_rowid=False,
)
