"""Backups, restoring them, and changing the vault's key."""
