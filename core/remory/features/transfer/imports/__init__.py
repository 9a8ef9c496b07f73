"""Importing files, folders and ZIPs of history and notes."""
