"""Entities, their relations, and their states over time."""
