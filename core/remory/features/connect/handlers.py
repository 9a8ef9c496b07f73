"""The handlers of clients, connect and disconnect. They import their machinery on use, to keep starting fast."""

import threading
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from remory.base.unicode import well_formed
from remory.features.connect.agents import agents
from remory.operations.agents import Agents
from remory.operations.clients import ClientChanged, Clients, Connect, Connections, Disconnect, FileDiff
from remory.vault.call import Call
from remory.vault.feature import handles

if TYPE_CHECKING:
    from remory.features.connect.apply import Run
    from remory.features.connect.plan import Plan

_editing = threading.Lock()


@handles(Clients)
def clients(call: Call, request: Clients) -> Connections:
    from remory.features.connect.survey import survey

    return Connections(clients=survey(call.vault.home, agents(call, Agents()).agents))


@handles(Connect)
def connect(call: Call, request: Connect) -> ClientChanged:
    from remory.features.connect import apply
    from remory.features.connect.client_settings import ClientSettings
    from remory.features.connect.clients import find_client
    from remory.features.connect.plan import plan_connect

    with _editing:
        plan = plan_connect(
            ClientSettings(find_client(request.client), call.vault.home),
            agents(call, Agents()).agents,
            transport=None if request.http is None else "http" if request.http else "stdio",
            read_only=request.read_only,
            scopes=request.scopes,
            allow_reading=request.allow_reading,
        )
        backups = [] if request.preview else apply.connect(plan, call.vault.home, _runner(call))
    return _report(plan, not plan.is_empty, backups, apply.needed_steps(plan, call.vault.home))


@handles(Disconnect)
def disconnect(call: Call, request: Disconnect) -> ClientChanged:
    from remory.features.connect import apply
    from remory.features.connect.client_settings import ClientSettings
    from remory.features.connect.clients import find_client
    from remory.features.connect.plan import plan_disconnect

    with _editing:
        plan = plan_disconnect(ClientSettings(find_client(request.client), call.vault.home))
        is_live = any(each.name == plan.client.name and not each.revoked for each in agents(call, Agents()).agents)
        backups = [] if request.preview else apply.disconnect(plan, call.vault.home, _runner(call))[0]
    return _report(plan, bool(plan.changes) or is_live, backups, [])


def _runner(call: Call) -> "Run":
    return lambda request: call.vault.features.handler(type(request))(
        replace(call, operation=request.operation), request
    )


def _report(plan: "Plan", changed: bool, backups: list[Path], steps: list[str]) -> ClientChanged:
    return ClientChanged(
        client=plan.client.name,
        changed=changed,
        files=[FileDiff(path=well_formed(str(each.path)), diff=well_formed(each.diff)) for each in plan.changes],
        backups=[well_formed(str(backup)) for backup in backups],
        next=steps,
    )
