"""The sections that say where a memory came from, how it is filed, what it is linked to and what was drawn from it."""

from remory.operations.extraction import Extracted, Extraction
from remory.operations.fields import PRIVATE
from remory.operations.links import Graph, Neighbourhood
from remory.operations.memories import Erase, Glimpse, Memory
from remory_desktop.concealing import conceal_title
from remory_desktop.engine.session import Session
from remory_desktop.memories.row import role_name, topic_name
from remory_desktop.memories.scope_names import scope_name
from remory_desktop.memories.section import Section
from remory_desktop.memories.sources import conceal_private
from remory_desktop.wording import full_time, kind_name, origin_name

_MOST_SHOWN = 12


class Details(Section):
    def __init__(self, session: Session) -> None:
        super().__init__(session, self.tr("Source and filing"))

    def fetch(self, memory: Memory) -> tuple[Memory, list[Glimpse]]:
        # A preview changes nothing, and names every kind of source: of facts, merges, insights and summaries.
        sources = [] if memory.kind == "message" else self.session.run(Erase(id=memory.id, preview=True)).sources
        conceal_private(self.session, sources)
        return memory, sources

    def fill(self, found: tuple[Memory, list[Glimpse]]) -> None:
        memory, sources = found
        origins = {"capture": self.tr("Capture"), "import": self.tr("An import"), "dream": self.tr("A dream")}
        origins["extraction"] = self.tr("Remory, from a conversation")
        shown = conceal_title if memory.scope == PRIVATE else str
        self.add_facts(
            [
                (self.tr("Stored by"), origins.get(memory.origin) or origin_name(memory.origin)),
                (self.tr("Source"), memory.source if memory.source != memory.origin else None),
                (self.tr("Said by"), None if memory.kind == "note" else memory.speaker or role_name(memory.role or "")),
                (self.tr("Time"), full_time(memory.time)),
                (self.tr("Expires"), full_time(memory.expires) if memory.expires else None),
                (self.tr("Times stated"), str(memory.occurrences) if memory.occurrences > 1 else None),
                (self.tr("Project"), scope_name(memory.scope)),
                (self.tr("Topic"), memory.topic),
                (self.tr("Path"), memory.path),
                (self.tr("Tags"), shown(", ".join(memory.tags))),
                (self.tr("Keywords"), shown(", ".join(memory.keywords))),
                (self.tr("Recall when"), shown(memory.cue or "")),
                (self.tr("Importance"), f"{memory.importance:.0%}"),
                (self.tr("Confidence"), f"{memory.confidence:.0%}" if memory.confidence < 1 else None),
                (self.tr("Id"), memory.id),
            ]
        )
        if memory.superseded_by:
            self.add_link(self.tr("Replaced"), self.tr("See what took its place"), memory.superseded_by)
        for source in sources[:_MOST_SHOWN]:
            self.add_link(self.tr("Drawn from: {kind}").format(kind=kind_name(source.kind)), source.text, source.id)
        if len(sources) > _MOST_SHOWN:
            self.add_note(self.tr("And {count} more.").format(count=len(sources) - _MOST_SHOWN))


class Links(Section):
    def __init__(self, session: Session) -> None:
        super().__init__(session, self.tr("Links"))

    def fetch(self, memory: Memory) -> tuple[str, Neighbourhood]:
        found = self.session.run(Graph(id=memory.id))
        conceal_private(self.session, found.nodes)
        return memory.id, found

    def fill(self, found: tuple[str, Neighbourhood]) -> None:
        own, neighbourhood = found
        texts = {node.id: node.text for node in neighbourhood.nodes}
        edges = [edge for edge in neighbourhood.edges if own in (edge.from_id, edge.to_id)]
        for edge in sorted(edges, key=lambda edge: (edge.automatic, -edge.weight)):
            other, arrow = (edge.to_id, "→") if edge.from_id == own else (edge.from_id, "←")
            given = " · ".join(filter(None, [f"{arrow} {self._relation_name(edge.relation)}", edge.note]))
            self.add_link(self.tr("Seems related") if edge.automatic else given, texts[other], other)
        if neighbourhood.truncated:
            self.add_note(self.tr("It has more links than are shown."))
        if not edges:
            self.add_note(self.tr("None yet. Agents link memories that belong together, and Remory finds some itself."))

    def _relation_name(self, relation: str) -> str:
        return {
            "related_to": self.tr("related to"),
            "depends_on": self.tr("depends on"),
            "part_of": self.tr("part of"),
            "refines": self.tr("refines"),
            "contradicts": self.tr("contradicts"),
        }.get(relation, relation.replace("_", " "))


class ExtractedSection(Section):
    def __init__(self, session: Session) -> None:
        super().__init__(session, self.tr("What Remory drew from it"))

    def fetch(self, memory: Memory) -> Extraction:
        found = self.session.run(Extracted(id=memory.id))
        # A short text is its own title.
        if found.title and str(found.title.value) == memory.text.rstrip(".。"):
            found.title = None
        return found

    def fill(self, found: Extraction) -> None:
        claims = [*found.relations, *found.states][:_MOST_SHOWN]
        facts: list[tuple[str, str | None]] = [
            (self.tr("Title"), str(found.title.value) if found.title else None),
            (self.tr("Gist"), str(found.gist.value) if found.gist else None),
            (self.tr("Topic"), topic_name(str(found.topic.value)) if found.topic else None),
            (self.tr("Keywords"), ", ".join(str(each.value) for each in found.keywords)),
            (self.tr("Names"), ", ".join(each.name for each in found.entities)),
            *((self.tr("Answers"), str(each.value)) for each in found.questions),
            *((self.tr("States"), f"{each.subject} · {each.name.replace('_', ' ')} · {each.value}") for each in claims),
        ]
        self.add_facts(facts)
        for fact in found.facts[:_MOST_SHOWN]:
            caption = kind_name(fact.kind) if fact.status == "active" else self.tr("No longer recalled")
            self.add_link(caption, fact.text, fact.id)
        if found.awaits_model:
            self.add_note(self.tr("The chat model has yet to read it."))
        elif not (found.facts or any(value for _, value in facts)):
            self.add_note(self.tr("Nothing. It is still found by its words."))
