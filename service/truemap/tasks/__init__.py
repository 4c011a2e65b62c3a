"""Each kind of job: its plan, and its computation."""
