"""Sets, jobs, holds on blobs, and cached mesh vectors."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "sets",
        *_keys("id"),
        *_required(sa.Text, "name", "metric"),
        *_required(sa.Integer, "revision", "n", "dim"),
        *_required(sa.JSON, "failed", "segments"),
        *_required(sa.BigInteger, "next_id"),
        *_required(sa.Double, "updated_at"),
        sa.Column("recipe", sa.JSON),
        sa.Column("calibrated_similarity", sa.Double),
        sa.UniqueConstraint("name"),
    )
    op.create_table(
        "set_rows",
        *_keys("set_id", "id"),
        *_required(sa.Integer, "segment"),
        _of_a_set(),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "receipts",
        *_keys("set_id", "key"),
        *_required(sa.Text, "fingerprint"),
        *_required(sa.JSON, "answer"),
        _of_a_set(),
    )
    op.create_table(
        "jobs",
        *_keys("id"),
        *_required(sa.Text, "kind", "status", "stage", "task"),
        *_required(sa.Double, "fraction", "created_at"),
        *_required(sa.Integer, "attempts"),
        sa.Column("ended_at", sa.Double),
        sa.Column("error", sa.JSON),
        sa.Column("idempotency_key", sa.Text, unique=True),
        sa.Column("fingerprint", sa.Text),
    )
    op.create_index("ix_jobs_status", "jobs", ["status"])
    op.create_table("holds", *_keys("owner", "key"), sqlite_with_rowid=False)
    op.create_index("ix_holds_key", "holds", ["key"])
    op.create_table("mesh_vectors", *_keys("source", "recipe"), *_required(sa.LargeBinary, "vector"))


def _keys(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, primary_key=True) for name in names]


def _required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _of_a_set() -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(["set_id"], ["sets.id"], ondelete="CASCADE")
