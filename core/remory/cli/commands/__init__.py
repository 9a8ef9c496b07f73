"""The commands, and how each shows its result. A module is named after the feature whose operations it calls."""
