"""The object that most pictures of a set share, with no collection and no tags."""
