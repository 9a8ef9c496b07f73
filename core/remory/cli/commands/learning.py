"""What has been drawn from a memory."""

from typing import Annotated

import typer

from remory.cli.invocation import Invocation
from remory.cli.output import Span, counted, note, say, short, table, truncate
from remory.cli.section import MemoryId, Section
from remory.operations.extraction import ExtractAgain, Extracted, Extraction, Learned, Lessons, TopicList, Topics

section = Section("Mind")

TopicName = Annotated[str | None, typer.Argument(metavar="[TOPIC]", help="List this topic's memories.")]
OnlyId = Annotated[str | None, typer.Argument(metavar="[ID]", help="Only this memory.")]


@section.command("learned", Learned, "remory learned")
def learned(cli: Invocation, **options: object) -> None:
    """List what Remory learned lately."""
    cli.show(cli.call(Learned, **options), _show_lessons)


def _show_lessons(found: Lessons) -> None:
    rows: list[list[Span]] = [
        [short(memory.id), memory.kind + (", unsure" if unsure else ""), memory.scope, truncate(memory.text)]
        for memory, unsure in ((each.memory, each.unsure) for each in found.lessons)
    ]
    if rows:
        table(["ID", "KIND", "SCOPE", "TEXT"], rows)
    else:
        note("Nothing has been learned yet.")


@section.command("extracted", Extracted, "remory extracted 3fa9")
def extracted(cli: Invocation, id: MemoryId) -> None:
    """Show what was drawn from a memory, with the quotes."""
    cli.show(cli.call(Extracted, id=id), _show_extraction)


def _show_extraction(found: Extraction) -> None:
    single = {"title": found.title, "topic": found.topic, "importance": found.importance, "gist": found.gist}
    derived = [*single.items(), *(("keyword", each) for each in found.keywords)]
    derived += [("question", each) for each in found.questions]
    rows: list[list[Span]] = [[name, each.by, str(each.value), each.quote] for name, each in derived if each]
    rows += [["entity", "", f"{entity.name} ({entity.kind})", ""] for entity in found.entities]
    for name, claims in (("relation", found.relations), ("state", found.states)):
        rows += [[name, "", f"{each.subject}, {each.name}: {each.value}", each.quote] for each in claims]
    for name, cited in (("fact", found.facts), ("said in", found.sources)):
        rows += [[name, short(each.id), f"{each.kind}, {each.status}", each.quote] for each in cited]
    if rows:
        table(["WHAT", "FROM", "VALUE", "QUOTE"], rows)
    else:
        note("Nothing was drawn from it.")
    if found.awaits_model:
        note("The chat model has yet to read it.")


@section.command("topics", Topics, "remory topics", "remory topics health")
def topics(cli: Invocation, topic: TopicName = None, **options: object) -> None:
    """Browse memories by topic, given or derived."""
    cli.show(cli.call(Topics, topic=topic, **options), _show_topics)


def _show_topics(found: TopicList) -> None:
    if found.memories:
        rows = [
            [short(each.id), each.kind, "derived" if each.derived else "given", truncate(each.text)]
            for each in found.memories
        ]
        table(["ID", "KIND", "TOPIC", "TEXT"], rows)
    elif found.topics:
        counts = [[f"{each.memories:,}", f"{each.derived:,}", each.name] for each in found.topics]
        table(["MEMORIES", "DERIVED", "TOPIC"], counts)
    else:
        note("No memory is filed there.")


@section.command("extract-again", ExtractAgain, "remory extract-again --wait")
def extract_again(cli: Invocation, id: OnlyId = None, **options: object) -> None:
    """Read memories again, as after choosing a chat model."""
    done = "Read" if options.get("wait") else "Queued"
    cli.show(
        cli.call(ExtractAgain, id=id, **options),
        lambda result: say(f"{done} {counted(result.queued, 'memory', 'memories')}"),
    )
