"""What each operation does to an open vault."""
# ruff: noqa: F401

from collections.abc import Sequence
from typing import cast

from remory.engine import paths, working
from remory.features.admin import configuration, models, reindex_handler, status
from remory.features.backup import handlers
from remory.features.capture import handlers as capture
from remory.features.capture import messages
from remory.features.connect import agents
from remory.features.connect import handlers as clients
from remory.features.conversations import handlers as conversations
from remory.features.dream import handlers as dream
from remory.features.graph import handlers as entities
from remory.features.graph import links
from remory.features.hooks import handlers as hooks
from remory.features.learning import handlers as extraction
from remory.features.memories import erase, history, read, write
from remory.features.recall import context, mute
from remory.features.recall import handlers as recall
from remory.features.review import handlers as review
from remory.features.strength import handlers as strength
from remory.features.transfer.export import handlers as export
from remory.features.transfer.imports import handlers as imports
from remory.operations.base import Access, Operation, ResultT
from remory.operations.vault import Notice
from remory.vault.access import Credentials
from remory.vault.call import HANDLERS, Call
from remory.vault.vault import Vault


def run(vault: Vault, request: Operation[ResultT], credentials: Credentials, notices: Sequence[Notice]) -> ResultT:
    caller = agents.identify(vault, credentials)
    caller.require(request.operation, request.access)
    call = Call(vault, caller, request.operation, vault.clock(), credentials.directory, notices)
    with vault.traffic.call(request.operation, is_read=request.access is Access.READ):
        return cast(ResultT, HANDLERS[type(request)](call, request))
