"""Indexes that list conversations, and find the messages that have expired, without reading any text."""

STATEMENTS: list[str] = [
    "CREATE INDEX memory_by_turn ON memory (conversation, source, time, n, scope, expires, status, kind) "
    "WHERE kind = 'message' AND status = 'active' AND conversation IS NOT NULL",
    "CREATE INDEX memory_captured ON memory (status, max(time, created)) WHERE origin = 'capture' AND kind = 'message'",
]
