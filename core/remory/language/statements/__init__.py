"""Whether two statements conflict, say the same, or can both be true."""
