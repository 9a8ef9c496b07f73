"""The vault's life cycle, and the list of features."""
