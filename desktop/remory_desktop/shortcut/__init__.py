"""The global shortcut, with a module for each system."""
