"""Plain text processing: terms, sentences, dates, encodings and token estimates. Nothing here knows the vault."""
