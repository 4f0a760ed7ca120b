"""Processes that claim and run the tasks of jobs."""
