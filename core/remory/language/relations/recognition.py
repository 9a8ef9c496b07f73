"""Reading memories with the reader: the names in them, and who is in charge of what."""

from collections.abc import Iterator, Sequence

from remory.language.relations.findings import Findings, Names
from remory.language.relations.names import key_of
from remory.language.relations.ownership import may_tell_of_a_charge, read_charges
from remory.language.relations.passages import opening_passages, without_markup
from remory.language.relations.rules import prose_of, read_relations
from remory.language.relations.tagging import Tag, tags_in
from remory.models.local import LocalReader
from remory.models.reader_output import Turn
from remory.store.records import MemoryRecord

CHARACTERS_READ = 1000
_MOST_QUOTES = 20
_CAREER = ("team", "employer", "role", "manager")
_SURE = 0.85
"""A less likely name counts only as an end of a relation."""


def recognise(reader: LocalReader, memories: Sequence[MemoryRecord]) -> list[Findings]:
    quotes = list(map(_quotes, memories))
    texts = {quote: without_markup(quote) for own in quotes for quote in own}
    labels = reader.label([Turn(text) for text in texts.values()])
    tags = {quote: tags_in(text, each.turn) for (quote, text), each in zip(texts.items(), labels, strict=True)}
    return [
        _findings(memory, {quote: tags[quote] for quote in own}) for memory, own in zip(memories, quotes, strict=True)
    ]


def _quotes(memory: MemoryRecord) -> list[str]:
    """The opening, and the further sentences in which the rules see a relation."""
    is_read = memory.kind != "message" or may_tell_of_a_charge(memory.text)
    opening = opening_passages(prose_of(memory.text), CHARACTERS_READ) if is_read else []
    claimed = dict.fromkeys(" ".join(claim.quote.split()) for claim in read_relations(memory).claims)
    return opening + [quote for quote in claimed if not any(quote in each for each in opening)][:_MOST_QUOTES]


def _findings(memory: MemoryRecord, tagged: dict[str, list[Tag]]) -> Findings:
    likely = {key_of(tag.name): (tag.name, tag.kind) for tags in tagged.values() for tag in tags}
    findings, by_rules = Findings(), read_relations(memory, likely)
    # The reader takes joining or leaving a team or a firm for a handover.
    careers = [" ".join(claim.quote.split()) for claim in by_rules.claims if claim.attribute in _CAREER]
    for quote, tags in tagged.items():
        text = without_markup(quote)
        written = [tag for tag in tags if tag.name in quote]  # markup may have stood inside one
        kept = list(_kept(text, written, by_rules.names))
        for tag in kept:
            findings.name(tag.name, tag.kind)
        if not any(said in quote for said in careers):
            read_charges(findings, quote, text, kept, memory.time)
    return findings


def _kept(text: str, tags: list[Tag], related: Names) -> Iterator[Tag]:
    charges = {tag.charge for tag in tags}
    is_paired = "owned" in charges and bool(charges & {"owner", "former"})
    for tag in tags:
        tag = _as_the_rules_have_it(text, tag, related)
        if tag.probability >= _SURE or (is_paired and tag.charge != "none") or key_of(tag.name) in related:
            yield tag


def _as_the_rules_have_it(text: str, tag: Tag, related: Names) -> Tag:
    """The reader may have "billing" for "billing service", and in Chinese may run on into the verb."""
    for name, kind in related.values():
        is_written = text.startswith(name, tag.start) or name in (f"{tag.name} team", f"{tag.name}团队")
        if is_written and kind in ("team", "project") and tag.kind != "person" and name.startswith(tag.name):
            return tag._replace(name=name, kind=kind)
        if is_written and tag.name[:-1] == name and not name.isascii():
            return tag._replace(name=name)
    return tag
