"""What the app calls the scope `private`, and says when a secret goes there."""

from PySide6.QtCore import QCoreApplication

from remory.operations.fields import PRIVATE

translate = QCoreApplication.translate


def scope_name(scope: str) -> str:
    return translate("scope_names", "Only me") if scope == PRIVATE else scope


def kept_private() -> str:
    return translate("scope_names", "It holds a secret, so it is kept under “Only me”, where no agent can see it.")
