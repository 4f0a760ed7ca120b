"""Bytes to picture to features; two photos to a match."""
