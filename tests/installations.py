"""Fixtures that make installations and start servers."""
