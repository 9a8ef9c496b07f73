"""Checking that Remory works on this machine, without making or changing the real vault."""
