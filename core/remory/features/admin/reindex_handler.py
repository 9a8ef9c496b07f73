"""reindex."""

from remory.features.admin import reindex as reindexing
from remory.operations.reindex import Reindex, Reindexed
from remory.store.database import scalar
from remory.vault.call import Call
from remory.vault.feature import handles


@handles(Reindex)
def reindex(call: Call, request: Reindex) -> Reindexed:
    reindexing.reindex(call.vault, wait=request.wait)
    with call.read() as connection:
        return Reindexed(memories=scalar(connection, "SELECT count(*) FROM memory"))
