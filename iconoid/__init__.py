"""Iconoid: discovers the landmarks in a heap of photos, names them, and recognises them in new ones."""
