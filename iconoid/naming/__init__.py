"""Photos' tags and positions to a landmark's name and position."""
