"""Running a build's tasks in local processes or on a cluster."""
