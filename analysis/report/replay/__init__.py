"""A stretch of a run, to be watched."""
