"""Sets, jobs and cached vectors, on a database and a blob store."""
