"""Following the transcripts of the sources that the owner has turned on."""
