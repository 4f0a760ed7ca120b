"""A query photo to landmarks, from an index in memory."""
