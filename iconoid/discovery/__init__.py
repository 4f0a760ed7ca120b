"""A match graph to Iconoids and landmarks."""
