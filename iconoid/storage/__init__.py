"""Originals, thumbnails, feature shards and indexes, as immutable blobs."""
