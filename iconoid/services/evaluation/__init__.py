"""Evaluation jobs: builds measured against labelled photos, with a report."""
