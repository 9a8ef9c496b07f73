"""Extraction's settings."""

from remory.base.settings import Setting

FACTS_FROM = Setting(
    "extraction.facts_from",
    "transcripts",
    "Whose messages yield notes: captured and imported `transcripts`, `all` with add_messages, or `none`",
    choices=("transcripts", "all", "none"),
)
MODEL_BACKLOG = Setting(
    "extraction.model_backlog",
    500,
    "The most texts that wait for the chat model; older ones get rules alone, and 0 asks it nothing",
    0,
    1_000_000,
)
