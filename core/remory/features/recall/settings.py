"""The settings of results and contexts."""

from remory.base.settings import Setting

PASSAGE_TOKENS = Setting("recall.passage_tokens", 200, "A longer result is cut to the matching passage", 20, 100_000)
MIN_DISPLAY_SCORE = Setting(
    "recall.display.min_display_score", 0.5, "The score that a memory needs to join a context as related", 0, 1
)
MAX_DISPLAY_ITEMS = Setting("recall.display.max_display_items", 3, "The most related memories in a context", 0, 50)


BRIEF_TOKENS = 2000
CONTEXT_TOKENS = Setting(
    "context.max_tokens", BRIEF_TOKENS + 500, "The size of a context when the caller names none", 50, 100_000
)
CONTEXT_IDENTITY = Setting("context.identity", "", "Who you are, as every agent should know it")
CONTEXT_GUIDANCE = Setting(
    "context.guidance",
    "Use recall to search further, get to read a memory whole, and remember to keep what will matter later.",
    "How every agent should use its memory",
)
CONTEXT_CLIENTS: Setting[dict[str, str]] = Setting("context.clients", {}, "Further guidance for single agents, by name")
CONTEXT_KEY_IMPORTANCE = Setting(
    "context.key_importance", 0.7, "The importance from which a memory is in every context that has room", 0, 1
)
