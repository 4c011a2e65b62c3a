"""Reports: layouts of one set of vectors with their scores and verdicts, and what is asked of them later."""
