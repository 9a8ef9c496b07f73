"""Checking a vault without changing it."""
