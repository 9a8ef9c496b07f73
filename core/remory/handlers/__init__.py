"""What each operation does to an open vault."""

from collections.abc import Sequence
from typing import cast

from remory.access import Credentials
from remory.handlers import (
    agents,
    backup,
    capture,
    clients,
    context,
    conversations,
    dream,
    entities,
    erase,
    export,
    extraction,
    history,
    hooks,
    imports,
    links,
    messages,
    models,
    muting,
    paths,
    reading,
    recall,
    reindex,
    review,
    settings,
    status,
    strength,
    working,
    writing,
)
from remory.handlers.call import HANDLERS, Call
from remory.operations.base import Access, Operation, ResultT
from remory.operations.vault import Notice
from remory.vault import Vault

__all__ = [
    "agents",
    "backup",
    "capture",
    "clients",
    "context",
    "conversations",
    "dream",
    "entities",
    "erase",
    "export",
    "extraction",
    "history",
    "hooks",
    "imports",
    "links",
    "messages",
    "models",
    "muting",
    "paths",
    "reading",
    "recall",
    "reindex",
    "review",
    "run",
    "settings",
    "status",
    "strength",
    "working",
    "writing",
]


def run(vault: Vault, request: Operation[ResultT], credentials: Credentials, notices: Sequence[Notice]) -> ResultT:
    caller = agents.identify(vault, credentials)
    caller.require(request.operation, request.access)
    call = Call(vault, caller, request.operation, vault.clock(), credentials.directory, notices)
    with vault.traffic.call(request.operation, is_read=request.access is Access.READ):
        return cast(ResultT, HANDLERS[type(request)](call, request))
