"""The settings of hooks and handoffs."""

from remory.base.hook_events import DEFAULT_TIMEOUT_MS, EVENTS
from remory.base.settings import Setting
from remory.features.recall.settings import BRIEF_TOKENS

_MOST_TOKENS = 2300  # Claude Code, Codex and Cursor move a longer text out to a file

TIMEOUT_MS = Setting("recall.safety.timeout_ms", DEFAULT_TIMEOUT_MS, "When a hook gives up", 500, 30_000)
START_TOKENS = {
    client: Setting(
        f"hooks.{client}.start_tokens",
        BRIEF_TOKENS,
        "The size of the context at the start; 0 gives none",
        0,
        _MOST_TOKENS,
    )
    for client in EVENTS
}
PROMPT_TOKENS = {
    client: Setting(
        f"hooks.{client}.prompt_tokens", 500, "The size of what is added to a prompt; 0 adds nothing", 0, _MOST_TOKENS
    )
    for client in EVENTS
}
IDLE_MINUTES = Setting("handoff.idle_minutes", 10, "The silence after which a conversation gets its handoff", 1, 1440)
HANDOFF_DAYS = Setting("handoff.retention_days", 30, "How long a handoff lasts; 0 makes none", 0, 3650)
