"""Listing, renaming, merging and splitting projects. `store/projects.py` tells which one a folder belongs to."""
