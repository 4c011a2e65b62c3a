"""A job's id begins with the time, so ids sort by age and are their own cursor."""

import re
import secrets
import time

JOB_ID = re.compile(r"([0-9a-f]{14})[0-9a-f]{18}")


def new_job_id() -> str:
    return f"{time.time_ns() // 1000:014x}{secrets.token_hex(9)}"


def made_since(job_id: str, moment: float) -> bool:
    """False for what is not a job's id."""
    parts = JOB_ID.fullmatch(job_id)
    return parts is not None and int(parts[1], 16) / 1e6 >= moment
