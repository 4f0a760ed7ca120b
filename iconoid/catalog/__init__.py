"""The SQL tables and the queries on them."""
