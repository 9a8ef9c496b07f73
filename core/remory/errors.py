"""The one family of errors that reaches people and agents: each names its cause and a remedy."""

from typing import Any

from remory.phrase import Phrase, templates_of


class RemoryError(Exception):
    """The message and the hint are templates for the keyword arguments: see `Phrase`."""

    code = "failed"
    http_status = 500

    def __init__(self, message: str, hint: str = "", **parameters: object) -> None:
        self.message: str = Phrase(message, **parameters)
        self.hint: str = Phrase(hint, **parameters)
        super().__init__(self.message)

    def __str__(self) -> str:
        return Phrase("{cause} {remedy}", cause=self.message, remedy=self.hint) if self.hint else self.message

    def to_json(self, *, templates: bool = False) -> dict[str, Any]:
        fields = {"code": self.code, "message": self.message, "hint": self.hint}
        return {"error": fields | templates_of(fields) if templates else fields}

    @staticmethod
    def from_json(body: dict[str, Any]) -> "RemoryError":
        error = body["error"]
        error = error | {name: Phrase.from_json(each) for name, each in error.get("templates", {}).items()}
        families = {family.code: family for family in RemoryError.__subclasses__()}
        return families.get(error["code"], RemoryError)(error["message"], error["hint"])


class InvalidInput(RemoryError):
    code = "invalid"
    http_status = 400


class Unauthorized(RemoryError):
    code = "unauthorized"
    http_status = 401


class Forbidden(RemoryError):
    code = "forbidden"
    http_status = 403


class WrongKey(RemoryError):
    code = "wrong_key"
    http_status = 403


class NotFound(RemoryError):
    code = "not_found"
    http_status = 404


class Conflict(RemoryError):
    code = "conflict"
    http_status = 409


class NewerVault(RemoryError):
    code = "newer_vault"
    http_status = 409


class TooLarge(RemoryError):
    code = "too_large"
    http_status = 413


class Locked(RemoryError):
    code = "locked"
    http_status = 423


class NeedsPassphrase(RemoryError):
    """There is no usable keyring, so only a passphrase or the recovery key will do."""

    code = "needs_passphrase"
    http_status = 423


class Damaged(RemoryError):
    code = "damaged"


class ModelError(RemoryError):
    code = "model"
    http_status = 503


class Unreachable(RemoryError):
    """The engine is not running, did not start, or went away during a call."""

    code = "unreachable"
    http_status = 503


class StorageError(RemoryError):
    code = "storage"
    http_status = 507
