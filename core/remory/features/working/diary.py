"""write_diary, read_diary and erase_diary."""

from remory.base.clock import to_datetime
from remory.errors import Forbidden, InvalidInput, NotFound
from remory.features.memories.erase import drop_remnants
from remory.features.working import diary_search
from remory.operations.working import Destroyed, DiaryEntry, DiaryPage, DiaryWritten, EraseDiary, ReadDiary, WriteDiary
from remory.store import erase_records
from remory.store.journal import new_id
from remory.store.kept_secrets import masked_arguments
from remory.store.records import DiaryRecord, as_json, select
from remory.vault.call import Call, id_prefix
from remory.vault.feature import handles

_HINT = "read_diary lists the entries."


def _keeper(call: Call, named: str | None) -> str | None:
    """None where the owner names nobody. Scopes play no part: no right of an agent reaches another's diary."""
    if call.caller.is_owner:
        return named
    if named not in (None, call.caller.agent):
        raise Forbidden(f"The agent {call.caller.agent} can reach only its own diary.", "Leave out `agent`.")
    return call.caller.agent


@handles(WriteDiary)
def write_diary(call: Call, request: WriteDiary) -> DiaryWritten:
    if not (agent := _keeper(call, request.agent)):
        raise InvalidInput("A diary belongs to an agent.", "Name it as `agent`.")
    request, masked = masked_arguments(request)
    with call.change() as batch:
        entry = batch.insert(DiaryRecord(0, new_id(), agent, batch.actor, batch.now, request.topic, request.text))
    return DiaryWritten(batch=batch.id, id=entry.id, agent=agent, masked=masked)


@handles(ReadDiary)
def read_diary(call: Call, request: ReadDiary) -> DiaryPage:
    given = {"agent = ?": _keeper(call, request.agent), "topic = ? COLLATE NOCASE": request.topic}
    wanted = {sql: value for sql, value in given.items() if value}
    among = f"diary_entry WHERE {' AND '.join(wanted) or '1'} ORDER BY time DESC, n DESC"
    with call.read() as connection:
        texts = "coalesce(topic, ''), text" if request.query else "'', ''"
        rows = connection.execute(f"SELECT n, {texts} FROM {among}", tuple(wanted.values()))
        written = {n: diary_search.Entry(topic, text) for n, topic, text in rows}
    numbers, notice = list(written), None
    if request.query:
        numbers, notice = call.vault.service(diary_search.DiarySearch).search(request.query, written)
    page = numbers[request.offset : request.offset + request.limit]
    with call.read() as connection:
        found = select(connection, DiaryRecord, "n IN (SELECT value FROM json_each(?))", as_json(page))
    found.sort(key=lambda entry: page.index(entry.n))
    entries = [DiaryEntry.model_validate(each._asdict() | {"time": to_datetime(each.time)}) for each in found]
    return DiaryPage(entries=entries, total=len(numbers), notice=notice)


@handles(EraseDiary)
def erase_diary(call: Call, request: EraseDiary) -> Destroyed:
    if bool(request.id) == bool(request.agent):
        raise InvalidInput("It is not clear what to erase.", "Give either `id` or `agent`.")
    with call.change() as batch:
        if request.id:
            erased = erase_records.erase_by_id(batch, DiaryRecord, id_prefix(request.id, "diary entry", _HINT))
        else:
            erased = erase_records.erase(batch, DiaryRecord, "agent", "agent = ?", request.agent)
        if not erased:
            raise NotFound("There is no such diary entry.", _HINT)
    call.vault.service(diary_search.DiarySearch).drop_vectors()
    drop_remnants(call.vault)
    return Destroyed(batch=batch.id, erased=erased)
