"""The handler of follow_wikilink."""

from remory.features.memories.read import list_memories
from remory.features.notes import links
from remory.features.notes.parser import parse_note
from remory.operations.memories import ListMemories
from remory.operations.reading import Followed, FollowWikilink
from remory.store.database import column, scalar
from remory.store.records import LIVE
from remory.vault.call import Call
from remory.vault.feature import handles


@handles(FollowWikilink)
def follow_wikilink(call: Call, request: FollowWikilink) -> Followed:
    name, sections = request.target.partition("#")[0].strip(), parse_note(f"[[{request.target}]]", "link.md").sections
    if not (reference := next((each for section in sections for each in section.references), None)):
        return Followed()
    with call.read() as connection:
        memory = call.memory(connection, request.id)
        file = scalar(connection, "SELECT file FROM note_section WHERE memory = ?", memory.n) or 0
        named = "SELECT DISTINCT scope FROM note_name CROSS JOIN note_file ON n = file WHERE name = ?"
        for scope in (memory.scope, *column(connection, named, reference.name)):
            if n := links.resolve(connection, reference, scope, file):
                return Followed(id=scalar(connection, "SELECT id FROM memory WHERE n = ?", n))
        at_path = f"SELECT id FROM memory WHERE path = ? AND {LIVE} ORDER BY scope != ?"
        found = scalar(connection, at_path, name, call.now, memory.scope)
    titled = list_memories(call, ListMemories(title=name, limit=1)).memories if name and not found else []
    return Followed(id=titled[0].id if titled else found)
