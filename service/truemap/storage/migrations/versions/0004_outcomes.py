"""A job's row keeps only how the job ended. Until then, DBOS has its status and counts its attempts."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("outcome", sa.Text))
    op.create_index("ix_jobs_outcome", "jobs", ["outcome"])
    jobs = sa.table("jobs", *map(sa.column, ["id", "status", "outcome", "task"]))
    is_active = jobs.c.status.in_(["queued", "running"])
    op.execute(jobs.update().where(~is_active).values(outcome=jobs.c.status))
    connection = op.get_bind()
    for job in connection.execute(jobs.select().where(is_active)).all():
        task = json.loads(job.task)
        del task["queue"]  # the row has it
        connection.execute(jobs.update().where(jobs.c.id == job.id).values(task=json.dumps(task)))
    op.drop_index("ix_jobs_status", "jobs")
    op.drop_column("jobs", "status")
    op.drop_column("jobs", "attempts")
