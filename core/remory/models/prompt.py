"""What a chat model is asked: instructions, and material that is cut to fit and stays text."""

import re
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from string import Template
from typing import Any

from remory.errors import ModelError
from remory.text.chunks import readable

CHARACTERS_PER_TOKEN = 12  # more than any prose needs; bounds what is tokenised
_TOKENS_A_TURN = 8  # that a chat template puts around it
_CUT = " […]"
_JOINER = "\u2060"  # invisible, and part of no special token
# What follows the bracket in the special tokens of chat templates. Servers find these even inside a message.
_MARKER = (
    r"[|｜]|/?(?:s|bos|eos|unk|pad|sop|think|tools?|tool_\w+|\w+_of_(?:turn|image|text)|(?:extra_id|SPECIAL)_\d+)>"
    r"|\w+\|>|</?SYS>>|/?(?:INST|SYSTEM_PROMPT|THINK|TOOL_\w+|AVAILABLE_TOOLS|gMASK)\]"
)
_UNESCAPED = re.compile(rf"(?<=[<\[])(?={_MARKER})")
_ESCAPED = re.compile(rf"(?<=[<\[]){_JOINER}(?={_MARKER})")


@dataclass(frozen=True)
class Question:
    """A prompt template, the texts that fill it, and the JSON schema of the answer."""

    template: str
    material: Mapping[str, str]
    schema: dict[str, Any]
    max_tokens: int
    temperature: float = 0
    instructions: str = ""
    examples: Sequence[Sequence[str]] = ()
    """Each an input and its answer."""

    def turns(self, count: Callable[[str], int], room: int) -> list[str]:
        """Return the user's and the model's turns, alternating, in at most `room` tokens.

        All but the last are the same for any material, so a model need read them only once. Examples give way where
        they would take more than two thirds of the room.
        """
        shown: list[str] = []
        opening = f"{readable(self.instructions)}\n\n" if self.instructions else ""
        left = room - count(opening)
        for example in self.examples:
            turns = list(map(readable, example))
            if 3 * (left - (size := sum(count(turn) + _TOKENS_A_TURN for turn in turns))) >= room:
                shown, left = shown + turns, left - size
        first, *rest = *shown, self.fitted(count, left)
        return [opening + first, *rest]

    def fitted(self, count: Callable[[str], int], room: int) -> str:
        """Fill the template in at most `room` tokens. Short pieces stay whole, and long ones share the rest."""
        template = Template(readable(self.template))
        spare = room - count(template.safe_substitute(dict.fromkeys(self.material, "")))
        longest = max(room, 0) * CHARACTERS_PER_TOKEN
        used = [name for name in template.get_identifiers() if name in self.material]
        pieces = {name: escape_special_tokens(readable(self.material[name][:longest])) for name in used}
        sizes = {name: count(text) for name, text in pieces.items()}
        while spare > 0:
            left, cut = spare, {}
            for place, name in enumerate(sorted(pieces, key=sizes.__getitem__)):
                share = left // (len(pieces) - place)
                is_whole = sizes[name] <= share and len(self.material[name]) <= longest
                cut[name] = pieces[name] if is_whole else _beginning(pieces[name], count, share)
                left -= min(sizes[name], share)
            text = template.safe_substitute(cut)
            if (excess := count(text) - room) <= 0:
                return text
            spare -= max(left, 0) + max(1, min(excess, spare // 4))  # a piece may be used twice, or join a neighbour
        raise ModelError(
            "The prompt and its answer leave no room for any material.",
            "Shorten the prompt, or raise the setting view_llm.context_tokens.",
        )


def _beginning(text: str, count: Callable[[str], int], tokens: int) -> str:
    fitting = bisect_right(range(1, len(text) + 1), tokens, key=lambda length: count(text[:length] + _CUT))
    return text[:fitting] + _CUT


def escape_special_tokens(text: str) -> str:
    """Put an invisible character into whatever a server could take for a chat template's special token."""
    return _UNESCAPED.sub(_JOINER, text)


def unescape_special_tokens(text: str) -> str:
    """Undo `escape_special_tokens`, so that a quote matches its source."""
    return _ESCAPED.sub("", text)
