"""Alembic migrations. They run whenever data is opened."""
