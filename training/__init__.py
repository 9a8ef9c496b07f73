"""Trains the reader's adapter and heads. The app never imports it."""
