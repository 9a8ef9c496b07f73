"""Links between memories, and entities with their timelines and neighbours."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import Annotated

import typer

from remory.cli.invocation import Invocation
from remory.cli.output import Span, counted, note, say, short, table, truncate, undo_hint, warn
from remory.cli.section import Section
from remory.operations.entities import (
    AddAlias,
    Chronicle,
    Entities,
    Entity,
    EntityList,
    Fact,
    FromTheGraph,
    GraphSearch,
    Neighbouring,
    Neighbours,
    Portrait,
    Profile,
    RemoveAlias,
    Timeline,
    Traced,
)
from remory.operations.links import Edge, Graph, Link, Linked, Neighbourhood, Unlink, Unlinked

links_section = Section("Links")
entities_section = Section("Graph")

FromId = Annotated[str, typer.Argument(metavar="FROM", help="The id of the memory that the link starts at.")]
ToId = Annotated[str, typer.Argument(metavar="TO", help="The id of the memory that it points to.")]
Start = Annotated[str, typer.Argument(metavar="ID|NAME", help="A memory's id, or an entity's name.")]
Name = Annotated[str, typer.Argument(metavar="NAME", help="An entity's name or alias; `me` is you.")]
OtherName = Annotated[str, typer.Argument(metavar="ALIAS", help="The other name.")]
Search = Annotated[str | None, typer.Argument(metavar="[TEXT]", help="Part of a name or alias.")]
Question = Annotated[str, typer.Argument(metavar="QUESTION", help="A question that names someone or something.")]
Kind = Annotated[str | None, typer.Option(help="Only this: person, team, organisation, place, project, tool, other.")]
Hops = Annotated[int | None, typer.Option(metavar="N", help="How many facts a path may have; default 3.")]

_LINKED = {"created": "Linked", "updated": "Changed the link"}


@links_section.command("link", Link, "remory link 3fa9 77b0 --relation depends_on")
def link(cli: Invocation, from_id: FromId, to_id: ToId, **options: object) -> None:
    """Record how two memories relate."""
    cli.show(cli.call(Link, from_id=from_id, to_id=to_id, **options), _show_linked)


def _show_linked(result: Linked) -> None:
    if result.status == "unchanged":
        say("Already linked")
    else:
        say(_LINKED[result.status], undo_hint(result.batch))


@links_section.command("unlink", Unlink)
def unlink(cli: Invocation, from_id: FromId, to_id: ToId, **options: object) -> None:
    """Remove the links from one memory to another."""
    cli.show(cli.call(Unlink, from_id=from_id, to_id=to_id, **options), _show_unlinked)


def _show_unlinked(result: Unlinked) -> None:
    if result.dismissed:
        say("Dismissed the automatic link")
    else:
        say(f"Removed {counted(result.removed, 'link')}", undo_hint(result.batch))


@links_section.command("graph", Graph, "remory graph 3fa9 --depth 2", "remory graph Alice")
def graph(cli: Invocation, id: Start, **options: object) -> None:
    """Follow the links from a memory, both ways, or the facts from an entity."""
    cli.show(cli.call(Graph, id=id, **options), _show_graph)


def _show_graph(graph: Neighbourhood) -> None:
    if graph.entity:
        _show_entity(graph.entity)
        say()
    if graph.facts:
        _show_facts(graph.facts)
        say()
    table(
        ["ID", "DEPTH", "KIND", "TEXT"],
        [[short(node.id), str(node.depth), node.kind, truncate(node.text)] for node in graph.nodes],
    )
    if graph.edges:
        say()
        table(["FROM", "RELATION", "TO", "WEIGHT", "NOTE"], map(_edge_row, graph.edges))
    elif not (graph.entity or graph.truncated):
        note("It has no links.")
    if graph.truncated:
        warn("There are more.", "Raise --limit to see them.")


def _edge_row(edge: Edge) -> list[Span]:
    relation = f"{edge.relation} (automatic)" if edge.automatic else edge.relation
    return [short(edge.from_id), relation, short(edge.to_id), f"{edge.weight:g}", edge.note or ""]


@entities_section.command("entities", Entities, "remory entities --kind person")
def entities(cli: Invocation, query: Search = None, kind: Kind = None, **options: object) -> None:
    """List the people, teams, projects and other things that memories name."""
    cli.show(cli.call(Entities, query=query, kind=kind, **options), _show_entities)


def _show_entities(found: EntityList) -> None:
    if found.entities:
        rows = [[each.name, each.kind, f"{each.memories:,}", ", ".join(each.aliases)] for each in found.entities]
        table(["NAME", "KIND", "MEMORIES", "ALIASES"], rows)
    else:
        note("No entities found. They appear as memories name people, teams, places, projects and tools.")
    _show_limits(found, truncated=0 < len(found.entities) < found.total)


@entities_section.command("entity", Profile, "remory entity Alice", "remory entity Alice --as-of 'March 2026'")
def entity(cli: Invocation, name: Name, **options: object) -> None:
    """Show what is true of an entity, and the memories that name it."""
    cli.show(cli.call(Profile, name=name, **options), partial(_show_profile, as_of=_is_dated(options)))


def _show_profile(portrait: Portrait, *, as_of: bool) -> None:
    _show_entity(portrait.entity)
    if portrait.facts:
        say()
        _show_facts(portrait.facts, as_of=as_of)
    say()
    table([], [[short(memory.id), truncate(memory.text)] for memory in portrait.memories])
    _show_limits(portrait, truncated=portrait.truncated)


@entities_section.command("timeline", Timeline, "remory timeline Alice --attribute team")
def timeline(cli: Invocation, name: Name, **options: object) -> None:
    """Show how the facts about an entity changed."""
    cli.show(cli.call(Timeline, name=name, **options), partial(_show_timeline, as_of=_is_dated(options)))


def _show_timeline(chronicle: Chronicle, *, as_of: bool) -> None:
    if chronicle.facts:
        _show_facts(chronicle.facts, as_of=as_of)
    else:
        note(f"No such facts about {chronicle.entity.name} are known. `remory entity` shows the memories that name it.")
    _show_limits(chronicle, truncated=len(chronicle.facts) < chronicle.total)


@entities_section.command("neighbours", Neighbours, "remory neighbours 'platform team' --depth 2")
def neighbours(cli: Invocation, name: Name, **options: object) -> None:
    """Show the entities around one, and how they relate."""
    cli.show(cli.call(Neighbours, name=name, **options), partial(_show_neighbours, as_of=_is_dated(options)))


def _show_neighbours(found: Neighbouring, *, as_of: bool) -> None:
    table(["DEPTH", "KIND", "NAME"], [[str(each.depth), each.kind, each.name] for each in found.entities])
    if found.facts:
        say()
        _show_facts(found.facts, as_of=as_of)
    _show_limits(found, truncated=found.truncated)


@entities_section.command("graph-search", GraphSearch, 'remory graph-search "Where does my manager live?"')
def graph_search(cli: Invocation, query: Question, hops: Hops = None, **options: object) -> None:
    """Answer a question over several facts, and show the path."""
    cli.show(
        cli.call(GraphSearch, query=query, hops=hops, **options), partial(_show_graph_search, as_of=_is_dated(options))
    )


def _show_graph_search(traced: Traced, *, as_of: bool) -> None:
    ended = " (not then)" if as_of else " (not now)"
    for result in traced.results:
        say(short(result.memory.id), f"  {result.score:.2f}  ", " ".join(result.memory.text.split()))
        for fact in result.path:
            hop = f"    {fact.subject} > {_words(fact.attribute)} > {fact.value}{'' if fact.current else ended}  "
            say(hop, short(fact.memory_id), (f' "{fact.quote}"', "dim"))
    if not traced.results:
        note("The graph has nothing on that. `remory recall` searches every word.")
    _show_limits(traced, truncated=False)


@entities_section.command("alias", AddAlias, "remory alias Robert Bob")
def alias(cli: Invocation, name: Name, alias: OtherName) -> None:
    """Give an entity another name, or join two entities."""
    cli.show(cli.call(AddAlias, name=name, alias=alias), _show_entity)


@entities_section.command("unalias", RemoveAlias, "remory unalias Robert Bob")
def unalias(cli: Invocation, name: Name, alias: OtherName) -> None:
    """Part a name from an entity."""
    cli.show(cli.call(RemoveAlias, name=name, alias=alias), _show_entity)


def _show_entity(entity: Entity) -> None:
    say((entity.name, "bold"), f" ({entity.kind})", f", also {', '.join(entity.aliases)}" if entity.aliases else "")


def _is_dated(options: dict[str, object]) -> bool:
    return bool(options.get("as_of"))


def _show_facts(facts: Sequence[Fact], *, as_of: bool = False) -> None:
    # A view as of some time knows no later ending, so it cannot say that a fact holds now.
    unended = "still held" if as_of else "now"
    table(["SINCE", "UNTIL", "SUBJECT", "ATTRIBUTE", "VALUE", "ID", "QUOTE"], [_row(fact, unended) for fact in facts])


def _row(fact: Fact, unended: str) -> list[Span]:
    until = unended if fact.current and not fact.until else _day(fact.until)
    words = [fact.subject, _words(fact.attribute), fact.value]
    return [_day(fact.since), until, *words, short(fact.memory_id), (fact.quote, "dim")]


def _words(attribute: str) -> str:
    return attribute.replace("_", " ")


def _day(moment: datetime | None) -> str:
    return moment.date().isoformat() if moment else "?"


def _show_limits(result: FromTheGraph, *, truncated: bool) -> None:
    if truncated:
        warn("There are more.", "Raise --limit to see them.")
    if result.unread:
        warn(f"The graph is still reading {counted(result.unread, 'change')}.")
