"""Reading a memory by rules: the relations that it states, its title and its wikilinks."""

import re
from collections.abc import Iterator

from remory.language.own_words import typed_text
from remory.language.relations.attributes import IN_CHARGE
from remory.language.relations.findings import Findings, Names, is_evidence
from remory.language.relations.names import OWNER, PROPER_KINDS, capitalised, key_of
from remory.language.relations.sentence import Antecedents, Sentence
from remory.store.records import MemoryRecord
from remory.text.patterns import regex
from remory.text.sentences import sentences_of
from remory.text.terms import UNSPACED

_WIKILINK = regex(r"`[^`\n]*`|(?<![!\]A-Za-z\d_])\[\[(?:[^\[\]|#\n]*/)?([^\W_][^\[\]|#\\\n]*)[^\[\]\n]*\]\](?!\()")
_FILE_OR_DAY = regex(r"\.(?:md|markdown|txt|png|jpe?g|gif|svg|pdf|canvas)$|\d{4}[-_./年 ]?[WQ]?\d|^\d|[,:?!，：？！]")
_WORD = regex(rf"[{UNSPACED}]{{1,2}}|[^\W_{UNSPACED}]+")
_MOST_WORDS = 4
_FILE_NAME = regex(r"[a-z\d]+(?:[-_]\w+)+|[A-Z_-]{5,}")
"""Such as "getting-started" and "BUILDING", which name a subject only if a wikilink or the reader says so."""
# What a file is called for its place in a folder, and not for its subject.
_USUAL_FILES = regex(
    r"(?:readme|licen[cs]e|copying|notice|changelog|changes|history|news|release.notes|contributing|authors|security"
    r"|code.of.conduct|index|todo|notes?|inbox|untitled|agents|claude|gemini|memory|skill|未命名)(?![^\W_])"
)


_LONGEST_TEXT = 50_000
_LONGEST_MESSAGE = 4_000
_LONGEST_SENTENCE = 400
_NOT_PROSE = regex(r"```.*?(?:```|\Z)|^ {0,3}>[^\n]*|https?://\S+", re.DOTALL | re.MULTILINE)
_BULLET = regex(r"^(?:[-*•#]+|\d+[.)]) +")
_FULL_STOP_OF_A_FIRM = regex(r"(?<=\bInc|\bLtd)\.")
_MARKUP = regex(r"\*\*|\[\[|(?:[|#][^\[\]]{0,80})?\]\]")
# Most chat has none of these, and is passed over in microseconds.
_CUES = """
work_at works_at worked_at working_at works_as work_as working_on joined moved relocated transferred left quit
resigned promoted hired live_in lives_in lived_in living_in based_in born_in grew_up report_to reports_to married
founded graduated studies studying team _job my_name call_me known_as favorite favourite birthday leads manage
maintains boss wife husband partner friend sister brother _son_ daughter colleague m_a_ m_an_ _is_a_ m_from is_from
加入 职 转 调 跳槽 离开 搬 住 工作 上班 担任 负责 汇报 婚 来自 老家 毕业 叫 是
"""
_CUES_IN_CHAT = [cue.replace("_", " ") for cue in _CUES.split()]
_WORKS_FOR_A_NAME = regex(r"work\w* for [A-Z]")


def read_memory(memory: MemoryRecord, names: Names | None = None) -> Findings:
    """Return a memory's relations and titles.

    `names` are the reader's, once it has read the memory. Each end of a relation must then be one of them, a title,
    or named by its noun.
    """
    findings = read_relations(memory, names)
    is_written = memory.kind != "message" and is_evidence(memory)
    titles = list(titles_in(memory, prose_of(memory.text))) if is_written else []
    findings.keep_only(findings.names if names is None else [*names, *_named_by_a_noun(findings), *map(key_of, titles)])
    for title in titles:
        findings.name(title)
    return findings


def read_relations(memory: MemoryRecord, names: Names | None = None) -> Findings:
    """Return the relations that a memory states, before they are checked against the reader's names."""
    if not is_evidence(memory):
        return Findings()
    is_chat = memory.kind == "message"
    text = typed_text(memory.text) if is_chat and _has_a_cue(memory.text[:_LONGEST_MESSAGE]) else memory.text
    return read_text(text, memory.time, speaker=memory.speaker, is_chat=is_chat, names=names)


def read_text(
    text: str, said: int, *, speaker: str | None = None, is_chat: bool = False, names: Names | None = None
) -> Findings:
    """Return the relations that a text states. Its dates count from the time `said`."""
    findings, antecedents = Findings(speaker), Antecedents()
    text = text[: _LONGEST_MESSAGE if is_chat else _LONGEST_TEXT]
    if is_chat and not _has_a_cue(text):
        return findings
    for quote in _sentences(text):
        if is_chat and not _has_a_cue(quote):
            antecedents = Antecedents()  # "she" may now be someone else
            continue
        sentence = Sentence(quote, findings, antecedents, said, is_chat=is_chat)
        sentence.text = " ".join(_MARKUP.sub("", quote.rstrip(".!。！")).split())
        sentence.text = _capitalised(_FULL_STOP_OF_A_FIRM.sub("", sentence.text), names or {})
        _read_sentence(sentence)
    return findings


def prose_of(text: str) -> str:
    """Return the text without code blocks, quotations and web addresses."""
    return _NOT_PROSE.sub("\n\n", text[:_LONGEST_TEXT])


def titles_in(memory: MemoryRecord, prose: str) -> Iterator[str]:
    """Yield the note's title and the targets of its wikilinks, where they are names."""
    is_section = memory.kind == "note" and memory.conversation
    if is_section and memory.topic and _is_a_name(memory.topic) and not _FILE_NAME.fullmatch(memory.topic):
        yield memory.topic
    if "[[" in prose:
        targets = (target.strip().removesuffix(".md") for target in _WIKILINK.findall(prose))
        yield from filter(_is_a_name, targets)


def _is_a_name(title: str) -> bool:
    """Whether a title names something. A date, a sentence or "README" does not."""
    if _FILE_OR_DAY.search(title) or _USUAL_FILES.match(title.lower()) or key_of(title) == OWNER:
        return False
    return len(title) > 1 and 0 < len(_WORD.findall(title)) <= _MOST_WORDS


def _named_by_a_noun(findings: Findings) -> list[str]:
    """Return the keys of teams, and of projects such as "the billing service" that someone is in charge of."""
    held = {claim.object for claim in findings.claims if claim.attribute in IN_CHARGE}
    return [key for key, (_, kind) in findings.names.items() if kind == "team" or (kind == "project" and key in held)]


def _capitalised(text: str, names: Names) -> str:
    """Capitalise the reader's names in the text, since the rules know a name by its capital."""
    for name, kind in sorted(names.values(), reverse=True):
        if kind in PROPER_KINDS and name in text and (proper := capitalised(name)) != name:
            text = re.sub(rf"\b{re.escape(name)}\b(?! (?:team|squad|group|department))", proper, text)
    return text


def _has_a_cue(text: str) -> bool:
    return any(map(text.lower().__contains__, _CUES_IN_CHAT)) or bool(_WORKS_FOR_A_NAME.search(text))


def _read_sentence(sentence: Sentence) -> None:
    # A language's patterns take a while to compile, so that waits until one of its sentences comes.
    if sentence.is_chinese:
        from remory.language.relations.chinese import read_chinese

        read_chinese(sentence)
    else:
        from remory.language.relations.english import read_english

        read_english(sentence)


def _sentences(text: str) -> Iterator[str]:
    for piece in sentences_of(prose_of(text)):
        sentence = _BULLET.sub("", piece)
        if sentence and len(sentence) <= _LONGEST_SENTENCE and not sentence.endswith(("?", "？")):
            yield sentence
