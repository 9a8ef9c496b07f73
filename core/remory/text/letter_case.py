"""Telling a correction of letter case from a repeat that was typed another way."""

from remory.base.unicode import normalised

_SENTENCE_ENDS = tuple(".!?。")


def corrects_case(old: str, new: str) -> bool:
    """Whether `new`, which has the words of `old`, spells one of them differently on purpose, as in AcmeData.

    The capital that starts a sentence does not count, nor does typing the whole text in one case.
    """
    before, after = (normalised("NFKC", text).split() for text in (old, new))
    is_in_one_case = len(after) > 2 and (
        (new.islower() and old.lstrip()[:1].isupper()) or (new.isupper() and sum(map(str.isupper, after)) > 2)
    )
    is_retyped = old.strip().casefold() != new.strip().casefold()
    for previous, was, now in zip([".", *before], before, after, strict=False):
        if was == now:
            continue
        is_plain = was[1:] == was[1:].lower() and was.rstrip(".,;:!?").replace("'", "").isalpha()
        starts_sentence = len(after) > 1 and (previous.endswith(_SENTENCE_ENDS) or was.lower() == "i")
        is_only_the_start = starts_sentence and (was[1:] == now[1:] or (is_retyped and now.isupper()))
        if not (is_plain and (is_in_one_case or is_only_the_start)):
            return True
    return False
