"""How long captured messages are kept."""

from remory.base.settings import Setting

TTL_DAYS = Setting(
    "sessions.ttl_days",
    0,
    "Archive captured messages after this many days, unless recalled or cited; 0 keeps them",
    0,
    36_500,
)
