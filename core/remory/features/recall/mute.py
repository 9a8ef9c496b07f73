"""The handlers of mute and mutes. A muted memory is left out of one scope's contexts."""

from remory.features.memories.views import memory_preview
from remory.operations.muting import Mute, Muted, MutedMemories, Mutes
from remory.store.database import Connection
from remory.store.records import memories_by_number
from remory.vault.call import Call
from remory.vault.feature import handles


@handles(Mute)
def mute(call: Call, request: Mute) -> MutedMemories:
    with call.vault.database.write() as connection:
        row = (call.scope_to_write(connection, request.scope, None), call.memory(connection, request.id).n)
        sql = (
            "INSERT OR IGNORE INTO mute VALUES (?, ?)"
            if request.muted
            else "DELETE FROM mute WHERE (scope, memory) = (?, ?)"
        )
        connection.execute(sql, row)
        listed = _listed(connection)
    call.vault.announce()
    return listed


@handles(Mutes)
def mutes(call: Call, request: Mutes) -> MutedMemories:
    with call.read() as connection:
        return _listed(connection)


def _listed(connection: Connection) -> MutedMemories:
    rows = connection.execute("SELECT scope, memory FROM mute ORDER BY scope, memory DESC").fetchall()
    memories = memories_by_number(connection, (n for _, n in rows))
    rows = [(scope, n) for scope, n in rows if memories[n].status == "active"]
    return MutedMemories(mutes=[Muted(**dict(memory_preview(memories[n])), scope=scope) for scope, n in rows])
