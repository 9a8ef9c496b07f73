"""What the app calls a scope, and says when a secret goes to `private`."""

from PySide6.QtCore import QCoreApplication

from remory.operations.fields import PRIVATE

translate = QCoreApplication.translate


def scope_name(scope: str) -> str:
    if scope.startswith("agent:"):
        return translate("scope_names", "Only {agent}").format(agent=scope.removeprefix("agent:"))
    names = {PRIVATE: translate("scope_names", "Only me"), "global": translate("scope_names", "Everywhere")}
    return names.get(scope) or scope.removeprefix("project:")


def kept_private() -> str:
    return translate("scope_names", "It holds a secret, so it is kept under “Only me”, where no agent can see it.")
