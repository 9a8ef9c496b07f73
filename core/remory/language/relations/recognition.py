"""Reading memories with the reader: the names in them, and who is in charge of what."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby

from remory.language.own_words import has_paste
from remory.language.relations.attributes import OWNS
from remory.language.relations.findings import ANY_VALUE, Findings, Names
from remory.language.relations.name_tags import Tag, tags_in
from remory.language.relations.names import key_of
from remory.language.relations.passages import opening_passages, without_markup
from remory.language.relations.rules import prose_of, read_relations
from remory.language.relations.sentence import Antecedents, Sentence
from remory.models.base import Turn
from remory.models.local import LocalReader
from remory.store.records import MemoryRecord
from remory.text.patterns import regex
from remory.text.sentences import clause_spans

_LONGEST_REMARK = 200
_CUE = regex(
    r"(?i)\b(?:owns|owner|in charge|(?:took|taken|takes|taking) over|handed|has \w+(?: \w+)? now)\b"
    r"|负责|接手|交给|归.{1,4}管"
)


CHARACTERS_READ = 1000
_MOST_QUOTES = 20
_CAREER = ("team", "employer", "role", "manager")
_SURE = 0.85
"""A less likely name counts only as an end of a relation."""


def recognise(reader: LocalReader, memories: Sequence[MemoryRecord]) -> list[Findings]:
    """Return the names and the claims of ownership that the reader finds in each memory."""
    quotes = list(map(_quotes, memories))
    texts = {quote: without_markup(quote) for own in quotes for quote in own}
    labels = reader.label([Turn(text) for text in texts.values()])
    tags = {quote: tags_in(text, each.turn) for (quote, text), each in zip(texts.items(), labels, strict=True)}
    return [
        _findings(memory, {quote: tags[quote] for quote in own}) for memory, own in zip(memories, quotes, strict=True)
    ]


def may_state_ownership(message: str) -> bool:
    """Whether a chat message may say who is in charge of something, and so is worth the reader's time."""
    return len(message) <= _LONGEST_REMARK and bool(_CUE.search(message)) and not has_paste(message)


def read_ownership(findings: Findings, quote: str, text: str, tags: Sequence[Tag], said: int) -> None:
    """Add claims of who owns what. The tags point into `text`, which is `quote` without its markup."""
    if not (marked := [tag for tag in tags if tag.charge != "none"]):
        return
    clauses = {span: [tag for tag in marked if span[0] <= tag.start < span[1]] for span in clause_spans(text)}
    stated = {span: own for span, own in clauses.items() if own and text[span[1] - 1] not in "?？吗"}
    for statement in _completed(stated.values()):
        runs = [list(run) for _, run in groupby(statement, _is_thing)]
        for group in _completed(list(chain(*runs[n : n + 2])) for n in range(0, len(runs), 2)):
            sentence = Sentence(quote, findings, Antecedents(), said, is_chat=False)
            sentence.text = " ".join(text[slice(*span)] for span, own in stated.items() if set(own) & set(group))
            _claim(sentence, group)


def _is_thing(tag: Tag) -> bool:
    return tag.charge == "owned"


def _completed(parts: Iterable[list[Tag]]) -> list[list[Tag]]:
    """Join each part that lacks a holder or a thing to its neighbour, as in "Ann left, Bob has billing"."""
    groups: list[list[Tag]] = []
    for part in parts:
        if groups and any(len(set(map(_is_thing, each))) < 2 for each in (groups[-1], part)):
            groups[-1] = groups[-1] + part
        else:
            groups.append(part)
    return groups


def _claim(sentence: Sentence, group: list[Tag]) -> None:
    everywhere = range(len(sentence.text) + 1)
    sentence.extract_dates()
    things = [tag.name for tag in group if _is_thing(tag)]
    ownable = [tag.name for tag in group if _is_thing(tag) and tag.kind != "person"]
    for tag in group:
        if tag.charge == "owner":
            for thing in ownable:
                sentence.claim(tag.name, OWNS, thing, "begins", everywhere)
        elif tag.charge == "former":
            for thing in things or [ANY_VALUE]:
                sentence.claim(tag.name, OWNS, thing, "ends", everywhere)


def _quotes(memory: MemoryRecord) -> list[str]:
    """Return the passages to read: the opening, and the further sentences in which the rules see a relation."""
    is_read = memory.kind != "message" or may_state_ownership(memory.text)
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
            read_ownership(findings, quote, text, kept, memory.time)
    return findings


def _kept(text: str, tags: list[Tag], related: Names) -> Iterator[Tag]:
    """Yield the tags that are sure, or that are an end of a relation."""
    charges = {tag.charge for tag in tags}
    is_paired = "owned" in charges and bool(charges & {"owner", "former"})
    for tag in tags:
        tag = _as_the_rules_have_it(text, tag, related)
        if tag.probability >= _SURE or (is_paired and tag.charge != "none") or key_of(tag.name) in related:
            yield tag


def _as_the_rules_have_it(text: str, tag: Tag, related: Names) -> Tag:
    """Correct a tag to the rules' name: the reader may have "billing" for "billing service", or run into a verb."""
    for name, kind in related.values():
        is_written = text.startswith(name, tag.start) or name in (f"{tag.name} team", f"{tag.name}团队")
        if is_written and kind in ("team", "project") and tag.kind != "person" and name.startswith(tag.name):
            return tag._replace(name=name, kind=kind)
        if is_written and tag.name[:-1] == name and not name.isascii():
            return tag._replace(name=name)
    return tag
