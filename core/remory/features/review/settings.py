"""The settings of review questions."""

from remory.base.settings import Setting

MAX_PENDING = Setting(
    "review.max_pending", 50, "The most questions of one kind that a scope shows; the rest wait their turn", 1, 1000
)
UPKEEP_PER_DAY = Setting(
    "review.upkeep_per_day",
    3,
    "The most questions a day about weak memories, about fading ones, and about gaps",
    0,
    100,
)
