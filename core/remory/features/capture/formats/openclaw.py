"""OpenClaw's sessions: pi's entries, with envelopes around what people wrote and prompts that nobody typed."""

import re
from collections.abc import Iterator

from remory.features.capture.formats.base import Said, name_of, object_in, text_of
from remory.features.capture.formats.lines import Record, parse
from remory.features.capture.formats.pi import PiReader
from remory.features.capture.ingest import Turn
from remory.masking import mask
from remory.store.origins import ASSISTANT, EXTERNAL, USER
from remory.text.tagged_spans import TaggedSpans

PARTICIPANT = "participant"
"""The role of whoever writes in a group chat, who need not be the owner."""

_INTERNAL = re.compile(r"<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>.*?(?:<<<END_OPENCLAW_INTERNAL_CONTEXT>>>|\Z)", re.DOTALL)
_RECALLED_HEADING = re.compile(r"^(?:Context|Untrusted context[^\n]{0,100}):\s{0,4}(?=<active_memory_plugin>)", re.M)
_RECALLED = TaggedSpans("active_memory_plugin|relevant-memories")
_METADATA = re.compile(
    r"^(?P<heading>[^\n]{0,200}(?:\(untrusted(?: metadata|, for context)\):|⟦openclaw:ctx⟧))[ \t]*(?:\n|\Z)"
    r"(?:\s{0,4}```[a-z]*\n(?P<json>.*?)(?:\n```|\Z)|.*?(?:\n\n|\Z))",
    re.MULTILINE | re.DOTALL,
)
_CHANNELS = (
    "Telegram|WhatsApp|Discord|Slack|Signal|iMessage|BlueBubbles|WebChat|Matrix|Teams|Microsoft Teams|Google Chat|Zalo"
    "|Feishu|LINE|IRC|Mattermost"
)
_ENVELOPE = re.compile(
    r"\A(?:\s*\[(?:"
    r"(?:[A-Z][a-z]{2} )?\d{4}-\d\d-\d\d[ T]\d\d:\d\d[^\]\n]{0,30}"
    rf"|(?:{_CHANNELS}) [^\]\n]{{0,200}}\d[^\]\n]{{0,40}}"
    r")\]){1,3}"
)
_EARLIER_MESSAGES = "[Chat messages since your last reply"
_CURRENT_MESSAGE = "[Current message - respond to this]"
_SENDER = re.compile(r"^\[from: ([^\]\n]{1,100})\]$", re.MULTILINE)
_MARKERS = re.compile(
    r"\[message_id: [^\]\n]{0,100}\]|\[\[ ?(?:reply_to_current|reply_to ?:[^\]\n]{0,100}|audio_as_voice) ?\]\]"
)
_AUTOMATED = (
    "[OpenClaw heartbeat poll]",
    "Read HEARTBEAT.md",
    "[cron:",
    "Pre-compaction memory flush",
    "A new session was started via /new or /reset",
)
_UNTRUSTED = re.compile(r"<<<EXTERNAL_UNTRUSTED_CONTENT[^>\n]{0,100}>{0,3}")
_UNTRUSTED_END = re.compile(r"<<<END_EXTERNAL_UNTRUSTED_CONTENT[^>\n]{0,100}>>>")
_CHANNEL_METADATA = re.compile(r"^Untrusted context \(metadata[^\n]{0,100}\s{0,4}\Z", re.MULTILINE)
_NOTICE = re.compile(r"^SECURITY NOTICE:.*(?:\n[ -].*)*", re.MULTILINE)
_HOOK_FRAME = re.compile(r"^(?:SECURITY NOTICE:|Task: |\[hook:)", re.MULTILINE)
_DELIVERED = re.compile(r"\A\[(?:hook:|Forwarded from )")
_RELAYED = re.compile(
    r"^System(?: \(untrusted\))?: \[\d{4}-.*(?:\nSystem(?: \(untrusted\))?: .*)*"
    r"|^\[(?:Replying to|Quoting) [^\]\n]{0,200}\](?s:.*?)(?:\[/(?:Replying|Quoting)\]|\Z)",
    re.MULTILINE,
)
_SILENT = ("HEARTBEAT_OK", "NO_REPLY")


class OpenClawReader(PiReader):
    source = "openclaw"

    def _parse_message(self, id: str, message: Record, stamp: object) -> Iterator[Turn]:
        if message["role"] == "user":
            return self._prompt(id, message, stamp)
        text = _MARKERS.sub("", text_of(message.get("content"))).strip()
        # A mirror repeats the reply, unless a tool sent that reply: then it is the only copy.
        is_repeat = message.get("model") == "delivery-mirror" and not self.state.get("awaits_reply")
        if not text or text in _SILENT or is_repeat or self.state.get("is_automated"):
            return iter(())
        self.state["awaits_reply"] = False
        return self._turns(id, [Said(ASSISTANT, text)], stamp)

    def _prompt(self, id: str, message: Record, stamp: object) -> Iterator[Turn]:
        whole = text_of(message.get("content"))
        own, untrusted = _without_untrusted(whole)
        text, metadata = _unwrapped(own)
        is_automated = (
            text.startswith(_AUTOMATED)
            or object_in(message, "provenance").get("kind") in ("inter_session", "internal_system")
            or (not text and _INTERNAL.search(whole) is not None)
        )
        self.state |= {"is_automated": is_automated, "awaits_reply": True}
        if metadata.get("is_group_chat") or metadata.get("group_subject"):
            self.state["is_group"] = True
        is_delivered = self.state.get("is_external") or metadata.get("is_forwarded") or _DELIVERED.match(text)
        if is_delivered or (untrusted and _HOOK_FRAME.search(text)):
            return self._turns(id, [Said(EXTERNAL, text_of([_NOTICE.sub("", text).strip(), untrusted]))], stamp)
        relayed = Said(EXTERNAL, text_of([*([] if is_automated else _RELAYED.findall(text)), untrusted]))
        text = "" if is_automated else _ENVELOPE.sub("", _RELAYED.sub("", text)).strip()
        if not self.state.get("is_group"):
            return self._turns(id, [Said(USER, text), relayed], stamp)
        sender = object_in(metadata, "sender")
        names = (metadata.get("name"), metadata.get("label"), sender.get("name"), metadata.get("sender"))
        speaker = next(filter(None, map(name_of, names)), None)
        return self._turns(id, [Said(PARTICIPANT, text), relayed], stamp, speaker and mask(speaker))


def _without_untrusted(text: str) -> tuple[str, str]:
    """Returns the text outside and inside OpenClaw's markers. The last end counts, as the content could forge one."""
    if not (start := _UNTRUSTED.search(text)):
        return text, ""
    ends = list(_UNTRUSTED_END.finditer(text, start.end()))
    is_closed = ends and not _UNTRUSTED.search(text, ends[-1].end())
    inside, after = (
        (text[start.end() : ends[-1].start()], text[ends[-1].end() :]) if is_closed else (text[start.end() :], "")
    )
    before, headings = _CHANNEL_METADATA.subn("", text[: start.start()])
    return f"{before}\n{after}", "" if headings else _UNTRUSTED.sub("", _UNTRUSTED_END.sub("", inside)).strip()


def _unwrapped(text: str) -> tuple[str, Record]:
    """Returns what the person wrote, and what the envelope says about the chat and the sender."""
    metadata: Record = {}

    def take(block: re.Match[str]) -> str:
        if block["json"] and ("Conversation info" in block["heading"] or "Sender" in block["heading"]):
            for fields in parse(block["json"].encode())[0]:
                metadata.update(fields)
        if block["heading"].startswith("Forwarded message"):
            metadata["is_forwarded"] = True
        return ""

    text = _RECALLED.remove(_RECALLED_HEADING.sub("", _INTERNAL.sub("", text)))
    text = _METADATA.sub(take, text).strip()
    if text.startswith(_EARLIER_MESSAGES) and _CURRENT_MESSAGE in text:
        text = text.rpartition(_CURRENT_MESSAGE)[2]
        metadata["is_group_chat"] = True
    text, envelopes = _ENVELOPE.subn("", text)
    if envelopes and (sender := _SENDER.search(text)):
        text = text[: sender.start()] + text[sender.end() :]
        metadata |= {"is_group_chat": True, "label": sender[1]}
    return _MARKERS.sub("", text).strip(), metadata
