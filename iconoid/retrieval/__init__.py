"""Embeddings to a shortlist of photos worth matching."""
