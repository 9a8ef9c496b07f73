"""Keywords for a recall that missed, where the memory that was opened soon after shows what was meant."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from remory.features.dream.gather import Recall, is_evidence
from remory.features.dream.plans import KEYWORDS, Plan
from remory.features.dream.run import DreamRun
from remory.features.dream.similarity import Similarity
from remory.features.recall.settings import MIN_DISPLAY_SCORE
from remory.features.review.changes import Edit
from remory.features.review.proposals import approval
from remory.store.database import column
from remory.store.keywords import analyse_memory
from remory.store.records import MemoryRecord, memories_by_number, unpack
from remory.text.patterns import regex
from remory.text.stop_words import STOP_CHARACTERS, STOP_WORDS
from remory.text.terms import UNSPACED
from remory.text.words import content_terms

_SOON = 120_000_000
_NEXT_READS = 3
_LONGEST_QUERY = 100
_LONGEST_KEYWORD, _MOST_NEW, _MOST_KEYWORDS = 40, 3, 20
_WORD = regex(rf"[{UNSPACED}]+|[^\W{UNSPACED}](?:[-./'+#]?[^\W{UNSPACED}])*")
_FILLER = regex(f"多少|哪里|哪儿|怎么样|如何|是否|[{''.join(sorted(STOP_CHARACTERS))}]")


def lacking_phrases(query: str, memory: MemoryRecord) -> list[str]:
    """The query's runs of meaningful words, where the memory lacks any word of the run."""
    runs: list[list[str]] = [[]]
    for word in _WORD.findall(query):
        if not word.isascii() and re.match(f"[{UNSPACED}]", word):
            runs += [*([part] for part in _FILLER.split(word)), []]
        elif word.casefold() in STOP_WORDS:
            runs.append([])
        else:
            runs[-1].append(word)
    held = set(analyse_memory(memory).terms.split())
    phrases = (" ".join(run) for run in runs)
    return [
        each for each in dict.fromkeys(phrases) if 2 <= len(each) <= _LONGEST_KEYWORD and content_terms(each) - held
    ]


def keyword_plans(run: DreamRun, similarity: Similarity, recalls: Sequence[Recall]) -> Iterator[Plan]:
    bar = run.settings[MIN_DISPLAY_SCORE]
    with run.vault.database.read() as connection:
        # Or an agent that may not write could put words of its choosing into a memory.
        barred = set(column(connection, "SELECT 'agent:' || name FROM agent WHERE read_only OR revoked"))
    for actor in {recall.actor for recall in recalls} - barred:
        own = [recall for recall in recalls if recall.actor == actor]
        for place, miss in enumerate(own):
            is_short_search = miss.operation == "recall" and len(miss.query) <= _LONGEST_QUERY and "[" not in miss.query
            if is_short_search and all(result.score < bar for result in miss.results):
                run.checkpoint()
                later = [each for each in own[place + 1 : place + 1 + _NEXT_READS] if each.time - miss.time <= _SOON]
                if (memory := _meant(run, similarity, miss, later)) and (plan := _plan(miss, memory)):
                    yield plan


def _meant(run: DreamRun, similarity: Similarity, miss: Recall, later: Sequence[Recall]) -> MemoryRecord | None:
    """Returns the memory that a missed search was after, if the later reads show it.

    Opening a memory straight away shows it. After another search, the memory must also bear on the miss.
    """
    bar = run.settings[MIN_DISPLAY_SCORE]
    for place, read in enumerate(later):
        if not read.results or (read.operation != "get" and read.results[0].score < bar):
            continue
        with run.vault.database.read() as connection:
            memory = memories_by_number(connection, [n := read.results[0].memory]).get(n)
        if memory is None or not memory.is_live(run.now) or not is_evidence(memory) or memory.kind == "message":
            return None
        if read.operation == "get" and place == 0:
            return memory
        is_rewording = bool(content_terms(miss.query) & content_terms(read.query))
        if read.results[0].opened and (is_rewording or similarity.bears_on(miss.query, memory)):
            return memory
    return None


def _plan(miss: Recall, memory: MemoryRecord) -> Plan | None:
    old, new = unpack(memory.keywords), lacking_phrases(miss.query, memory)
    if not 0 < len(new) <= min(_MOST_NEW, _MOST_KEYWORDS - len(old)):
        return None
    key = f"{memory.n} {sorted(content_terms(' '.join(new)))}"
    edit = Edit(memory.n, {"keywords": [*old, *new]})
    proposal = approval(KEYWORDS, memory.scope, [memory], [edit], key=key, keywords=new)
    return Plan(replace(proposal, read=miss.n), query=miss.query)
