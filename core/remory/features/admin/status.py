"""The handlers of status, stats, recovery_key and retry_jobs."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from remory.base.clock import to_datetime
from remory.features.chat import Chat
from remory.features.review import inbox, worker
from remory.features.review.settings import MAX_PENDING
from remory.models.files import find_installed, is_outdated
from remory.operations.vault import (
    Notice,
    RecoveryKey,
    Retried,
    RetryJobs,
    ShowRecoveryKey,
    Statistics,
    Stats,
    Status,
    VaultStatus,
)
from remory.phrase import Phrase
from remory.search.index import SUPERSEDED
from remory.search.selection import slots_within
from remory.store.database import Connection, get_meta, scalar, set_meta
from remory.store.keys import RECOVERY_KEY, RECOVERY_KEY_SAVED
from remory.store.queue import EMBEDDING, Backlog, retry_failed
from remory.store.records import LIVE, unpack
from remory.vault.call import Call
from remory.vault.feature import handles
from remory.vault.settings import EMBEDDING_FILE, EMBEDDING_URL
from remory.vault.vault import Vault

_UNCERTAIN = 0.4
_REVIEW_SECONDS = 0.5


def _live(call: Call) -> tuple[str, tuple[object, ...]]:
    visible, scopes = call.caller.visible()
    return f"{LIVE} AND {visible}", (call.now, *scopes)


@handles(Status)
def status(call: Call, request: Status) -> VaultStatus:
    call.vault.refresh_models()
    chat = call.vault.service(Chat)
    chat.look_for_model()
    chat_model = chat.model if call.caller.is_owner else None
    embedder, reranker = call.vault.models.embedder, call.vault.models.reranker
    pending = _pending_jobs(call.vault)
    live, parameters = _live(call)
    with call.read() as connection:
        backlog = EMBEDDING.backlog(connection)
        project = call.project(connection)
        return VaultStatus(
            memories=scalar(connection, f"SELECT count(*) FROM memory WHERE {live}", *parameters),
            pending_jobs=pending,
            questions=inbox.count(connection, call.caller, call.now, call.vault.settings[MAX_PENDING]),
            failed_jobs=backlog.failed,
            embedder=embedder.name if embedder else None,
            reranker=reranker.name if reranker else None,
            chat_model=chat_model.name if chat_model else None,
            chat_host=chat_model.remote_host if chat_model else None,
            project=project if project and call.caller.may_see(project) else None,
            notices=list(_notices(call, connection, backlog)),
        )


def _pending_jobs(vault: Vault) -> int:
    """Counts the jobs left. Services hand work to each other, so it is 0 only if all say so twice."""
    for _ in range(2):
        pending = sum(service.pending() for service in vault.services)
        if not worker.has_worker(vault):
            pending += worker.catch_up(vault, _REVIEW_SECONDS, waits_for_vectors=False)
        if pending:
            return pending
    return 0


def _notices(call: Call, connection: Connection, backlog: Backlog) -> Iterator[Notice]:
    models, embedder_error = call.vault.models, call.vault.embedding.embedder_error
    install = "Run `remory models install`."
    for code, error in (("embedder_failing", embedder_error), ("reader_failing", models.reader_error)):
        if error:
            yield Notice(code=code, message=error.message, hint=error.hint)
    lacks_reader = not (models.reader or models.reader_error)
    if not (models.embedder or embedder_error):
        message = "No embedder is installed, so search goes by keywords alone."
        if lacks_reader:
            message = "No model is installed, so search goes by keywords alone and Remory is not learning."
        yield Notice(code="no_embedder", message=message, hint=install)
    elif lacks_reader:
        message = "The reader is not installed, so Remory is not learning from conversations."
        yield Notice(code="no_reader", message=message, hint=install)
    if backlog.failed:
        message = Phrase(
            "{failed} memories could not be embedded, and are found by keyword only. {last_error}",
            failed=backlog.failed,
            last_error=Phrase(backlog.last_error or ""),
        )
        yield Notice(code="failed_jobs", message=message, hint="Run `remory retry-jobs`.")
    if call.caller.is_owner:
        if lost := call.vault.lost_changes:
            yield lost
        yield from _newer_embedder(call.vault)
        yield from call.engine_notices
        for service in call.vault.services:
            yield from service.notices()
        if not get_meta(connection, RECOVERY_KEY_SAVED):
            message = "The recovery key has not been saved. Without it, a lost keyring or passphrase loses the vault."
            yield Notice(code="recovery_key", message=message, hint="Run `remory recovery-key`.")


def _newer_embedder(vault: Vault) -> Iterator[Notice]:
    is_named = vault.settings[EMBEDDING_FILE] or vault.settings[EMBEDDING_URL]
    if not is_named and (model := find_installed("embedder", vault.home.models)) and is_outdated(model):
        message = "A newer embedder is on offer; once it is installed, memories are embedded again in the background."
        yield Notice(code="newer_embedder", message=message, hint="Run `remory models install`.")


@handles(Stats)
def stats(call: Call, request: Stats) -> Statistics:
    index = call.vault.index
    with call.read() as connection:
        scope = call.named_scope(connection, request.scope) if request.scope else None
        live, parameters = _live(call)
        labels = connection.execute(
            "SELECT topic, tags, count(*) FROM json_each(?) CROSS JOIN memory ON n = value "
            f"WHERE {live} AND coalesce(scope = ?, TRUE) GROUP BY 1, 2",
            (index.labelled(), *parameters, scope),
        ).fetchall()
        size = scalar(connection, "SELECT page_count * 4096 FROM pragma_page_count")
    topics, tags = Counter[str](), Counter[str]()
    for topic, packed, count in labels:
        topics.update({} if topic is None else {topic: count})
        tags.update(dict.fromkeys(unpack(packed), count))
    with index.current() as connection:
        columns, visible = index.columns, slots_within(index, connection, call.caller.reach)
        if scope:
            visible &= index.among("scope", [scope])
        active = visible & index.live(call.now)
        count, superseded = int(active.sum()), int((visible & (columns.status == SUPERSEDED)).sum())
        links = np.array(connection.execute("SELECT source, target FROM link").fetchall(), np.intp).reshape(-1, 2)
        return Statistics(
            by_status={"active": count, "superseded": superseded, "archived": int(visible.sum()) - count - superseded},
            by_kind=index.tally("kind", active),
            by_scope=index.tally("scope", active),
            top_topics=_commonest(topics, request.top),
            top_tags=_commonest(tags, request.top),
            conversations=len(index.tally("conversation", active & index.among("kind", ["message"]))),
            links=int(active[links].all(axis=1).sum()),
            embedded=int((active & index.vectors.embedded(index.size)).sum()),
            mean_importance=round(float(columns.importance[active].sum(dtype=float)) / max(count, 1), 4),
            uncertain=int((columns.confidence[active] < np.float32(_UNCERTAIN)).sum()),
            oldest=to_datetime(int(columns.time[active].min())) if count else None,
            newest=to_datetime(int(columns.time[active].max())) if count else None,
            vault_bytes=size if call.caller.is_owner else None,
        )


def _commonest(counts: Counter[str], most: int) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda each: (-each[1], each[0]))[:most])


@handles(ShowRecoveryKey)
def recovery_key(call: Call, request: ShowRecoveryKey) -> RecoveryKey:
    with call.vault.database.write() as connection:
        if request.saved:
            set_meta(connection, RECOVERY_KEY_SAVED, 1)
        key, saved = get_meta(connection, RECOVERY_KEY), bool(get_meta(connection, RECOVERY_KEY_SAVED))
    call.vault.announce()
    return RecoveryKey(recovery_key=key, saved=saved)


@handles(RetryJobs)
def retry_jobs(call: Call, request: RetryJobs) -> Retried:
    call.vault.refresh_models()
    with call.vault.database.write() as connection:
        retried = retry_failed(connection)
    call.vault.embedding.retry_now()
    call.vault.announce()
    return Retried(retried=retried)
