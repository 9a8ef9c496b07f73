"""Who is in charge of what: pairing the owners and the owned things that the reader marked in a passage."""

from collections.abc import Iterable, Sequence
from itertools import chain, groupby

from remory.language.relations.attributes import OWNS
from remory.language.relations.findings import WHICHEVER, Findings
from remory.language.relations.sentence import Sentence, Thread
from remory.language.relations.tagging import Tag
from remory.text.patterns import regex
from remory.text.sentences import clause_spans

_LONGEST_REMARK = 200
_CUE = regex(
    r"(?i)\b(?:owns|owner|in charge|(?:took|taken|takes|taking) over|handed|has \w+(?: \w+)? now)\b"
    r"|负责|接手|交给|归.{1,4}管"
)


def may_tell_of_a_charge(message: str) -> bool:
    """Only chooses the few messages that are worth the reader's time. A handover is often said in passing."""
    return len(message) <= _LONGEST_REMARK and bool(_CUE.search(message))


def read_charges(findings: Findings, quote: str, text: str, tags: Sequence[Tag], said: int) -> None:
    """The tags point into `text`, which is `quote` without its markup."""
    if not (marked := [tag for tag in tags if tag.charge != "none"]):
        return
    clauses = {span: [tag for tag in marked if span[0] <= tag.start < span[1]] for span in clause_spans(text)}
    stated = {span: own for span, own in clauses.items() if own and text[span[1] - 1] not in "?？吗"}
    for statement in _completed(stated.values()):
        runs = [list(run) for _, run in groupby(statement, _is_thing)]
        for group in _completed(list(chain(*runs[n : n + 2])) for n in range(0, len(runs), 2)):
            sentence = Sentence(quote, findings, Thread(), said, is_chat=False)
            sentence.text = " ".join(text[slice(*span)] for span, own in stated.items() if set(own) & set(group))
            _claim(sentence, group)


def _is_thing(tag: Tag) -> bool:
    return tag.charge == "owned"


def _completed(parts: Iterable[list[Tag]]) -> list[list[Tag]]:
    """A part that lacks a holder or a thing joins its neighbour, as in "Ann left, Bob has billing"."""
    groups: list[list[Tag]] = []
    for part in parts:
        if groups and any(len(set(map(_is_thing, each))) < 2 for each in (groups[-1], part)):
            groups[-1] = groups[-1] + part
        else:
            groups.append(part)
    return groups


def _claim(sentence: Sentence, group: list[Tag]) -> None:
    everywhere = range(len(sentence.text) + 1)
    sentence.set_dates_aside()
    things = [tag.name for tag in group if _is_thing(tag)]
    for tag in group:
        if tag.charge == "owner":
            for thing in things:
                sentence.claim(tag.name, OWNS, thing, "begins", everywhere)
        elif tag.charge == "former":
            for thing in things or [WHICHEVER]:
                sentence.claim(tag.name, OWNS, thing, "ends", everywhere)
