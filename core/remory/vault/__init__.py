"""An open vault, a call on it, and the workers that features build on."""
