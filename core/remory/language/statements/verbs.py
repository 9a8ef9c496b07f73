"""Finding where a clause's subject ends, without a tagger."""

from remory.language.statements.lexicon.entries import LIGHT_WORDS, ONE_VALUE_ATTRIBUTES, PAST_FORMS, STATES, VERBS
from remory.language.statements.words import Word

PRONOUNS = frozenset({"~i", "~we", "~they", "~you"})
_SURE = frozenset({"be", "have", "~aux", "~not", "~end", "~change"})
_BEFORE_NOUN = frozenset({"~the", "~a", "~of"})


def find_verb(words: list[Word], *, imperative: bool = True) -> int | None:
    """The position of the word that starts the predicate."""
    if any(word.is_chinese for word in words):
        return _chinese_verb(words)
    sure = next((n for n, word in enumerate(words) if _is_sure(words, n)), None)
    for position in range(len(words) if sure is None else sure):
        if _is_finite(words, position, imperative) and (sure is None or _opens_clause(words[position + 1 : sure])):
            return position
    if sure is not None:
        return sure
    guesses = (n for n, word in enumerate(words[:-1]) if n and _looks_finite(word) and words[n - 1].is_content)
    return next(guesses, next((n for n, word in enumerate(words) if word.key == ":" and n), None))


def is_past(word: Word) -> bool:
    head = word.text.partition(" ")[0]
    return head in PAST_FORMS or (head.endswith("ed") and not head.endswith("eed"))


def _is_sure(words: list[Word], position: int) -> bool:
    return words[position].key in _SURE and not (position and words[position - 1].key in _BEFORE_NOUN)


def _opens_clause(between: list[Word]) -> bool:
    """Whether a later auxiliary belongs to a clause of its own."""
    return any(word.key in ("~if", "~a", "@when", "@to", "name") or word.key in PRONOUNS for word in between)


def _looks_finite(word: Word) -> bool:
    is_value = word.is_name or (word.kind and word.kind not in STATES)
    return word.is_content and not is_value and (word.text.endswith("s") or is_past(word))


def _is_finite(words: list[Word], position: int, imperative: bool) -> bool:
    word = words[position]
    earlier = [each for each in words[:position] if each.key not in ("~now", "~also", "only", "~but", "~and")]
    if not word.is_content or word.is_quantity:
        return False
    if earlier and earlier[-1].key in PRONOUNS:
        return True
    if word.key not in VERBS or word.is_name:
        return False
    head = word.text.partition(" ")[0]
    later = words[position + 1 :]
    if not earlier or earlier[-1].key == ",":
        if head.endswith(("s", "ing")) or is_past(word):
            return imperative and not any(each.key in VERBS and not each.is_name for each in later[:2])
        return imperative and not any(each.key in VERBS and _looks_finite(each) for each in later[:2] if _bare(later))
    before = earlier[-1]
    if not before.is_content or head.endswith("ing"):
        return False
    if later and later[0].key in VERBS and _looks_finite(later[0]) and len(later) > 1 and not before.is_name:
        return False
    is_plural = (
        before.text.endswith("s")
        or before.is_name
        or before.is_quantity
        or any(each.key == "~and" for each in words[1:position])
    )
    return head.endswith("s") or is_past(word) or is_plural or head in ("read", "put", "set")


def _bare(later: list[Word]) -> bool:
    """In "Test runs take an hour" nothing stands between the words, as it does in "Run the tests"."""
    return len(later) > 2 and later[0].is_content and later[1].is_content


def _chinese_verb(words: list[Word]) -> int | None:
    keys = [word.key for word in words]
    if keys[0] in PRONOUNS and keys[3:4] == ["~done"] and all(len(key) == 1 for key in keys[1:3]):
        return 1
    # What stands before 的 describes the subject.
    copula = next((n for n, word in enumerate(words) if word.text in ("是", "为") and n < len(words) - 1), None)
    if copula is not None and not {"~change", "~end"} & set(keys[:copula]):
        return copula - (copula > 0 and keys[copula - 1] == "~not")
    for position, word in enumerate(words):
        following = words[position + 1] if position + 1 < len(words) else None
        if following and following.key == "~of" and position + 2 < len(words):
            continue
        if word.key in _SURE or word.key in ("@in", "@for", "@from", "@by", "@with"):
            return position
        if position and word.kind in ("progress", "health") and word.key != "fixed":
            return position
        if word.can_be_verb and word.is_chinese and not _is_noun(words, position):
            return position
    last = len(words) - 3 if len(words) > 3 and keys[-1] == "~done" else None
    return next((n for n, word in enumerate(words) if n and (word.is_quantity or word.kind in STATES)), last)


def _is_noun(words: list[Word], position: int) -> bool:
    """Many Chinese verbs are nouns too: 测试 in 测试环境 and in 测试用 pytest."""
    if len(words[position].text) == 1 or words[position].key in ("use", "like", "prefer", "support", "live"):
        return False
    if position and words[position - 1].key in PRONOUNS:
        return False
    later = words[position + 1 :]
    if position and words[position - 1].key == "~of":
        return True
    if later and (later[0].key in LIGHT_WORDS or later[0].key in ONE_VALUE_ATTRIBUTES):
        return True
    return any(word.key in _SURE or word.can_be_verb for word in later) or (not position and len(later) > 1)
