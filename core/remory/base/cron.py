"""Cron expressions, in the local zone."""

from cronsim import CronSim, CronSimError

from remory.base.clock import to_datetime, to_micros


def cron_problem(expression: str) -> str | None:
    """Says what the expression must be, or returns None if it is valid."""
    try:
        next_after(expression, 0)
    except CronSimError as error:
        return f"a cron expression such as `0 3 * * *`, or empty for never ({error})"
    return None


def next_after(expression: str, time: int) -> int | None:
    """Returns the first time after `time` that the expression names, or None for never."""
    if not expression.strip():
        return None
    # By the wall clock, so that 03:00 stays 03:00 when the offset changes.
    for moment in CronSim(expression, to_datetime(time).replace(tzinfo=None)):
        if (due := to_micros(moment.astimezone())) > time:
            return due
    return None
