"""What Claude.ai remembers, from its export: a summary of the person, one of each project, and memory files."""

import re
from collections.abc import Iterator

from remory.features.transfer.systems import json_source
from remory.features.transfer.systems.records import ImportRecord
from remory.features.transfer.systems.values import ImportSource, label, list_in, object_in, text_of, word

FIELDS = frozenset({"conversations_memory", "project_memories", "memory_files"})

_HEADING = re.compile(r"^(?:#{1,6} +(.{1,100})|\*\*([^*\n]{1,100})\*\*:?) *$", re.MULTILINE)


def read(source: ImportSource) -> Iterator[ImportRecord]:
    is_list = b"[" in source.stream.read(1000).partition(b"{")[0]
    for account in json_source.records(source, "item" if is_list else ""):
        texts = [("conversations", account.get("conversations_memory"), None)]
        texts += [(f"project {id}", text, None) for id, text in object_in(account.get("project_memories")).items()]
        files = map(object_in, list_in(account.get("memory_files")))
        texts += [(text_of(file.get("path")), file.get("content"), file.get("updated_at")) for file in files]
        for name, text, time in texts:
            for title, section in _sections("\n\n".join(map(text_of, _parts(text)))):
                fields = {"kind": "note", "title": label(title), "source_id": word(name), "created": source.time(time)}
                id = source.id_of(account.get("account_uuid"), name, title)
                yield from source.versioned(id, fields | {"text": section})


def _parts(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _sections(text: str) -> Iterator[tuple[str, str]]:
    """Yields each heading with its text. A heading that comes twice is one section."""
    sections: dict[str, list[str]] = {}
    title, start = "", 0
    for heading in _HEADING.finditer(text):
        sections.setdefault(title, []).append(text[start : heading.start()])
        title, start = heading[1] or heading[2], heading.end()
    sections.setdefault(title, []).append(text[start:])
    for title, parts in sections.items():
        if section := "\n\n".join(filter(None, map(str.strip, parts))):
            yield title, section
