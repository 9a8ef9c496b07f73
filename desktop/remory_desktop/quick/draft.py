"""What is typed into the box: is it a question or a note, what are its tags, and does it give a secret?"""

import re
from dataclasses import dataclass
from functools import cached_property

from remory.language.speech_acts import is_question
from remory.masking.access_codes import holds_access_code
from remory.text.hashtags import tags_in, without_last_tags
from remory.text.words import count_han
from remory_desktop.concealing import READ_CHARACTERS, secrets_in, states_secret

LONGEST_QUESTION = 300
_SHORTEST_NOTE = 4  # in words, or pairs of Chinese characters
_OPENS_A_QUESTION = re.compile(
    r"(?:when|(?:can|could|should|will|may|must|am|have|has) (?:i|we|my|the|anyone))\b", re.I
)
_AWAITS_A_VALUE = re.compile(r"(?:\bis|[:：=是为])\Z")


@dataclass(frozen=True)
class Draft:
    typed: str

    @cached_property
    def text(self) -> str:
        """What to store: without the tags at its end, unless one of them may be the value that the note gives."""
        text = without_last_tags(self.typed)
        if _AWAITS_A_VALUE.search(text[-10:]) or (states_secret(self.typed) and not states_secret(text)):
            return self.typed
        return text or self.typed

    @cached_property
    def tags(self) -> list[str]:
        tags = tags_in(self.typed)
        if not self.gives_secret:
            return tags
        text = self.text[:READ_CHARACTERS]
        secrets = " ".join(text[start:end] for start, end in secrets_in(text))
        return [tag for tag in tags if tag not in secrets]

    @cached_property
    def gives_secret(self) -> bool:
        return not self.is_question and states_secret(self.text)

    @property
    def must_be_private(self) -> bool:
        """Whether the engine will keep it from agents whatever the switch says."""
        return self.gives_secret and holds_access_code(self.text[:READ_CHARACTERS])

    @cached_property
    def is_question(self) -> bool:
        if "\n" in self.typed or len(self.typed) > LONGEST_QUESTION:
            return False
        words = without_last_tags(self.typed)
        if words.endswith(("?", "？", ".", "。", "!", "！")):
            return words.endswith(("?", "？")) and not (holds_access_code(words) and not is_question(words[:-1]))
        opens = _OPENS_A_QUESTION.match(words) and "," not in words
        return bool(is_question(words) or opens) and not holds_access_code(words)

    @property
    def looks_like_note(self) -> bool:
        """A few bare words are a search. Anything longer that asks nothing is a note."""
        if self.is_question or not without_last_tags(self.typed):
            return False
        length = len(re.findall(r"[!-~]+", self.typed)) + count_han(self.typed) // 2
        is_marked = bool(self.tags) or "\n" in self.typed or self.typed.endswith((".", "。"))
        return is_marked or self.gives_secret or length >= _SHORTEST_NOTE or len(self.typed) > LONGEST_QUESTION
