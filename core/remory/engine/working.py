"""The parts of an agent's working memory."""
# ruff: noqa: F401

from remory.features.hooks import constraints, tool_events
from remory.features.recall import evidence
from remory.features.working import diary, references
