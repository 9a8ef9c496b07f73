"""What a check reports."""

from typing import Literal

from remory.operations.base import Result


class Finding(Result):
    check: str
    status: Literal["ok", "warning", "failed"]
    message: str
    hint: str | None = None


def ok(check: str, message: str) -> Finding:
    return Finding(check=check, status="ok", message=message)


def warning(check: str, message: str, hint: str) -> Finding:
    return Finding(check=check, status="warning", message=message, hint=hint)


def failed(check: str, message: str, hint: str) -> Finding:
    return Finding(check=check, status="failed", message=message, hint=hint)
