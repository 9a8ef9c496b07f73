"""The box that one key opens, to ask or to note."""
