"""The index that lists the tree of paths across scopes."""

STATEMENTS: list[str] = [
    "CREATE INDEX memory_tree ON memory (path, scope, expires) WHERE path IS NOT NULL AND status = 'active'"
]
