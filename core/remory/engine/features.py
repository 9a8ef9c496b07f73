"""The one list of features, by their folders. Each may import those before it."""

from remory.vault.feature import Features

FEATURES = Features(
    "remory.features",
    "chat",
    "memories",
    "recall",
    "ask",
    "capture",
    "notes",
    "graph",
    "learning",
    "strength",
    "review",
    "dream",
    "projects",
    "history",
    "working",
    "hooks",
    "conversations",
    "backup",
    "transfer",
    "connect",
    "admin",
)
