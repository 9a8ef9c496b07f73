"""The parts of what is filed by path."""
# ruff: noqa: F401

from remory.features.memories import paths
from remory.features.working import boot
