"""What a file is, by its first bytes. Its name only decides whether plain text is a note."""

import re

from remory.features.backup import archive
from remory.features.capture import transcripts
from remory.features.capture.decoding import BINARY, preview
from remory.features.capture.file_entries import AGENT_FOLDERS, Entry
from remory.features.capture.formats import chatgpt, claude_ai
from remory.features.capture.formats.lines import Unreadable
from remory.features.notes.instructions import instructions_source
from remory.features.notes.sections import NOTES
from remory.features.transfer.systems import detect

HEAD_BYTES = transcripts.HEAD_BYTES
ZIP = "zip"
EMPTY = "empty file"
MANIFEST = (
    "only the list of an export's download links: open it, download conversations-000.zip (and -001 and so on, if it "
    "lists them), and import those"
)
_OTHER_JSON = "JSON that is neither a transcript nor an export of conversations or memories"
_PLAIN_CHAT = "a chat as roles and contents (`remory add-messages` stores it)"
_CREDENTIALS = "may hold credentials"

_NOTE_SUFFIXES = frozenset({".md", ".markdown", ".mdown", ".mkd", ".mdx", ".mdc", ".txt", ".text"})
_PACKAGE_SUFFIXES = frozenset({".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp", ".epub", ".jar", ".whl", ".apk"})
_BACKUP = re.compile(archive.MARK + rb"\d+\n\{")
_OTHER_ARCHIVES = (b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!", b"\xfd7zXZ")
_BUILD_FILE = re.compile(r"(?:requirements|constraints)[\w.-]*\.txt|CMakeLists\.txt|robots\.txt")
_CREDENTIAL_NAME = re.compile(
    r"\.env(?:\..*)?|\.(?:netrc|npmrc|pypirc|pgpass)|id_(?:rsa|ecdsa|ed25519)|.*\.(?:pem|key|env)"
    r"|(?:.*[._ -])?(?:credentials?|secrets?|tokens?|passwords?|api[_-]?keys?|auth|recovery[_ -]codes)(?:\.txt)?",
    re.IGNORECASE,
)
_SETTINGS_SUFFIXES = frozenset({".json", ".jsonc", ".json5", ".jsonl", ".toml", ".yaml", ".yml", ".ini"})
_JSON = re.compile(r'\s*(?://.*\s*)*+(?:\[\s*)?\{\s*(?:"[^"\n]*"\s*:|\}\s*+[,\]]?\s*+$)|\s*\[\s*\]\s*$')
_EXPORT = re.compile(r'(?P<chatgpt>"mapping"\s*:\s*\{\s*[}"])|"chat_messages"\s*:\s*\[')
_TURN_FIELDS = (re.compile(r'"role"\s*:\s*"(?:system|developer|user|assistant)"'), re.compile(r'"content"\s*:'))
_CHATGPT_NODE = re.compile(r'"(?:parent|current_node)"\s*:')
_DOWNLOAD = re.compile(r"conversations-\d+\.zip|\"(?:export|download)_urls?\"")


class NotImportable(Unreadable):
    """Nothing is wrong with the file. It is just not one of those that Remory reads."""


def format_of(entry: Entry, head: bytes) -> str:
    """`ZIP`, a transcript's or export's format, a memory system, or a note's source."""
    if head.startswith((b"PK\3\4", b"PK\5\6")) and entry.path.suffix.lower() not in _PACKAGE_SUFFIXES:
        return ZIP
    if head.startswith(_OTHER_ARCHIVES):
        raise NotImportable("an archive that is not a ZIP (unpack it first)")
    if _BACKUP.match(head):
        raise NotImportable("a Remory backup (`remory restore` puts it in the vault's place)")
    text = preview(head)
    is_json = text is not None and bool(_JSON.match(text))
    if system := detect.system_of_json(text) if text and is_json else detect.system_of_database(entry, head):
        return system
    if text and is_json and text.lstrip().startswith("[") and (export := _export_in(text)):
        return export
    if transcript := transcripts.recognise(head, entry.location):
        return transcript
    if text and is_json and (export := _export_in(text)):
        return export
    if text and is_json and _DOWNLOAD.search(text) and "http" in text:
        raise NotImportable(MANIFEST)
    if text is not None and (not text.strip() or "".join(text[:100].split()) == "[]"):
        raise NotImportable(EMPTY)
    return note_source(entry, head)


def _export_in(text: str) -> str | None:
    if not (found := _EXPORT.search(text)):
        return None
    if found["chatgpt"]:
        return chatgpt.SOURCE if _CHATGPT_NODE.search(text) else None
    return claude_ai.SOURCE


def note_source(entry: Entry, head: bytes) -> str:
    if (text := preview(head)) is None:
        raise NotImportable(BINARY)
    if _JSON.match(text) or entry.path.suffix.lower().startswith(".json"):
        raise NotImportable(_PLAIN_CHAT if all(field.search(text) for field in _TURN_FIELDS) else _OTHER_JSON)
    if reason := _why_no_note(entry):
        raise NotImportable(reason)
    return instructions_source(entry.path) or NOTES


def may_be_note(entry: Entry) -> bool:
    return _why_no_note(entry) is None


def _why_no_note(entry: Entry) -> str | None:
    path = entry.path
    if _CREDENTIAL_NAME.fullmatch(path.name):
        return _CREDENTIALS
    if path.suffix.lower() in _SETTINGS_SUFFIXES:
        return "file of settings"
    if entry.was_named:
        return None
    if (path.suffix.lower() not in _NOTE_SUFFIXES and path.name != ".cursorrules") or _BUILD_FILE.fullmatch(path.name):
        return "not a Markdown or text note"
    return "an agent's own file" if _is_agents_own(entry) else None


def _is_agents_own(entry: Entry) -> bool:
    """An agent's folder is full of plug-ins, plans and tool output. Of those, only a folder that was named is read."""
    parts = entry.path.parts
    start = max((number for number, part in enumerate(parts) if part in AGENT_FOLDERS), default=None)
    if start is None or parts[start + 1].startswith(("workspace", "worktrees")):
        return False
    if len(parts) == start + 2 or parts[start + 1] == "rules":
        return instructions_source(entry.path) is None
    return len(entry.below.parts) > 2
