"""Importing and exporting: the history of imports, the files that they skipped, and the export to Markdown."""
