"""The handlers of add_messages, capture_status and change_capture."""

from pathlib import Path
from typing import Any

from remory.base.clock import to_datetime, to_micros
from remory.base.settings import Setting, Settings
from remory.base.unicode import well_formed
from remory.errors import InvalidInput, NotFound
from remory.features.capture import ingest
from remory.features.capture import settings as capture_settings
from remory.features.capture.formats.base import time_of
from remory.features.capture.live import checkpoints
from remory.features.capture.live.sources import LAYOUTS, is_folder
from remory.features.capture.live.worker import Capture
from remory.operations.capture import CaptureChanged, CaptureSource, CaptureState, CaptureStatus, ChangeCapture, Source
from remory.operations.fields import PRIVATE
from remory.operations.memories import AddMessages, Message, MessagesAdded
from remory.phrase import Phrase
from remory.store.database import Connection
from remory.store.settings import store_setting
from remory.vault.call import Call
from remory.vault.feature import handles

_OWNERS_SOURCE = "api"


@handles(AddMessages)
def add_messages(call: Call, request: AddMessages) -> MessagesAdded:
    source = request.source or (_OWNERS_SOURCE if call.caller.is_owner else call.caller.actor)
    tally = ingest.Tally()
    turns = list(ingest.prepared(map(_turn, request.messages), tally, keeps_spans=request.scope == PRIVATE))
    with call.change() as batch:
        scope = call.scope_to_write(batch.connection, request.scope, "message")
        ingest.store_prepared(batch, source, scope, turns, tally, call.caller.may_see)
    return MessagesAdded(
        batch=batch.id,
        added=tally.added,
        updated=tally.updated,
        skipped=tally.skipped.total(),
        masked=list(tally.private),
    )


def _turn(message: Message) -> ingest.Turn:
    time = to_micros(message.time) if message.time else None
    return ingest.Turn(message.conversation, message.id, message.role, message.text, time, message.speaker)


@handles(CaptureStatus)
def capture_status(call: Call, request: CaptureStatus) -> CaptureState:
    settings = call.vault.settings
    with call.read() as connection:
        sources = [_health(call, connection, source) for source in LAYOUTS]
    return CaptureState(
        paused=settings[capture_settings.PAUSED], exclude=settings[capture_settings.EXCLUDE], sources=sources
    )


def _health(call: Call, connection: Connection, source: Source) -> CaptureSource:
    settings = call.vault.settings
    folder, totals = capture_settings.folder_of(settings, source), checkpoints.totals(connection, source)
    since = time_of(settings[capture_settings.SINCE].get(source))
    health = CaptureSource(
        name=source,
        state="off",
        folder=well_formed(str(folder)),
        found=is_folder(folder),
        transcripts=totals.transcripts,
        pending=0,
        last_read=to_datetime(totals.last_read) if totals.last_read else None,
        since=to_datetime(since) if since else None,
        skipped=totals.problems,
    )
    if source not in settings[capture_settings.SOURCES]:
        return health
    service = next((each for each in call.vault.services if isinstance(each, Capture)), None)
    if service is None:
        health.state, health.problem = "stopped", "Remory is not running, so nothing is being captured."
        health.hint = "Start it with `remory` or `remory serve`, and it will catch up."
        return health
    health.pending, watch = service.pending(source), service.watches.get(source)
    if failure := service.failure(source):
        health.state, health.problem, health.hint = "failing", failure.message, failure.hint
    elif watch and watch.is_polling:
        health.state = "polling"
    elif any(is_folder(folder / name) for name in LAYOUTS[source].subfolders):
        health.state = "watching"
    else:
        health.state = "waiting"
        health.hint = Phrase(
            "If it keeps its data elsewhere, run `remory capture on {source} --folder PATH`.", source=source
        )
    return health


@handles(ChangeCapture)
def change_capture(call: Call, request: ChangeCapture) -> CaptureChanged:
    _check(request)
    with call.change() as batch:
        for setting, value in _changed_settings(call.vault.settings, request, batch.now).items():
            setting.check(value)
            if value != call.vault.settings[setting]:
                store_setting(batch, setting.key, value)
    return CaptureChanged(batch=batch.id, **dict(capture_status(call, CaptureStatus())))


def _check(request: ChangeCapture) -> None:
    if set(request.on) & set(request.off):
        raise InvalidInput("A source cannot be turned both on and off.", "Name it once.")
    if request.from_now and not request.on:
        raise InvalidInput("`from_now` applies to sources that are being turned on.", "Name them in `on`.")
    if request.folder and (len(request.on) != 1 or not Path(request.folder).is_absolute()):
        raise InvalidInput("`folder` is the full path of one source's data folder.", "Turn on one source at a time.")
    for exclusion in request.exclude:
        if exclusion.isspace() or exclusion.startswith(("!", "#")):
            raise InvalidInput(
                "{exclusion!r} would exclude nothing.",
                "Give a folder, or a pattern such as client-*.",
                exclusion=exclusion,
            )


def _changed_settings(settings: Settings, request: ChangeCapture, now: int) -> dict[Setting[Any], object]:
    sources, exclusions = settings[capture_settings.SOURCES], settings[capture_settings.EXCLUDE]
    if unknown := [each for each in request.include if each not in exclusions]:
        raise NotFound(
            "{unknown} is not among the exclusions.", "`remory capture status` lists them.", unknown=unknown[0]
        )
    since = dict(
        settings[capture_settings.SINCE]
    )  # it outlasts off and on, or those would let in what the owner declined
    if request.from_now:
        since |= dict.fromkeys(request.on, to_datetime(now).isoformat())
    return {
        capture_settings.SOURCES: [each for each in dict.fromkeys([*sources, *request.on]) if each not in request.off],
        capture_settings.PAUSED: settings[capture_settings.PAUSED] if request.paused is None else request.paused,
        capture_settings.EXCLUDE: [
            each for each in dict.fromkeys([*exclusions, *request.exclude]) if each not in request.include
        ],
        capture_settings.SINCE: since,
        capture_settings.FOLDERS: settings[capture_settings.FOLDERS]
        | ({request.on[0]: request.folder} if request.folder else {}),
    }
