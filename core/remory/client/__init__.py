"""Reaching the engine: over HTTP, in this process, and as `remory.open`."""
