"""Memory that fills itself: transcripts, imports, notes and what hooks report."""
