"""What other programs write, one module a format."""
