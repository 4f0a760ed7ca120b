"""Folders, zips and manifests to photos with their metadata."""
