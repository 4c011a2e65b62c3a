"""The tables. A change here needs a migration, and a test holds the two together."""

import sqlalchemy as sa

metadata = sa.MetaData()

# Cursors compare these by code point, as SQLite does, whatever the language of a Postgres database.
ORDERED_TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

sets = sa.Table(
    "sets",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("name", ORDERED_TEXT, nullable=False, unique=True),
    sa.Column("revision", sa.Integer, nullable=False),
    sa.Column("n", sa.Integer, nullable=False),
    sa.Column("dim", sa.Integer, nullable=False),
    sa.Column("metric", sa.Text, nullable=False),
    sa.Column("recipe", sa.JSON),
    sa.Column("model", sa.Text),
    sa.Column("failed", sa.JSON, nullable=False),
    sa.Column("other_columns", sa.JSON, nullable=False, server_default="[]"),
    sa.Column("segments", sa.JSON, nullable=False),
    sa.Column("next_id", sa.BigInteger, nullable=False),
    sa.Column("calibrated_similarity", sa.Double),
    sa.Column("updated_at", sa.Double, nullable=False),
)

# Which segment has each id, so that a write reads only the segments that it touches.
set_rows = sa.Table(
    "set_rows",
    metadata,
    sa.Column("set_id", sa.ForeignKey(sets.c.id, ondelete="CASCADE"), primary_key=True),
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("segment", sa.Integer, nullable=False),
    sqlite_with_rowid=False,
)

# The answers to appends that must happen only once.
receipts = sa.Table(
    "receipts",
    metadata,
    sa.Column("set_id", sa.ForeignKey(sets.c.id, ondelete="CASCADE"), primary_key=True),
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("fingerprint", sa.Text, nullable=False),
    sa.Column("answer", sa.JSON, nullable=False),
)

# The outcome is null until the job ends. Until then its status is that of its workflow in DBOS.
jobs = sa.Table(
    "jobs",
    metadata,
    sa.Column("id", ORDERED_TEXT, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("queue", sa.Text),
    sa.Column("outcome", sa.Text, index=True),
    sa.Column("stage", sa.Text, nullable=False),
    sa.Column("fraction", sa.Double, nullable=False),
    sa.Column("task", sa.Text, nullable=False),
    sa.Column("error", sa.JSON),
    sa.Column("idempotency_key", sa.Text, unique=True),
    sa.Column("fingerprint", sa.Text),
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Column("ended_at", sa.Double),
    sa.Column("name", sa.Text),
    sa.Column("verdict", sa.Text),
)

# A blob lives while something holds it: a set, a job or another blob.
blob_refs = sa.Table(
    "holds",
    metadata,
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("key", sa.Text, primary_key=True, index=True),
    sqlite_with_rowid=False,
)

mesh_vectors = sa.Table(
    "mesh_vectors",
    metadata,
    sa.Column("source", sa.Text, primary_key=True),
    sa.Column("recipe", sa.Text, primary_key=True),
    sa.Column("vector", sa.LargeBinary, nullable=False),
)

workers = sa.Table(
    "workers",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("queues", sa.JSON, nullable=False),
    sa.Column("device", sa.Text),
    sa.Column("alive_until", sa.Double, nullable=False),
)

# One row. The bucket bears the same id.
cluster = sa.Table(
    "cluster",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("swept_at", sa.Double, nullable=False),
)
