"""The chat model's tasks: the shape of each one's answer, and its question. Each has a prompt of its name."""

from collections.abc import Callable, Mapping
from pathlib import Path

from remory.base.locale import Language
from remory.features.chat.prompt_files import load_prompt, split_prompt
from remory.language.relations.attributes import ATTRIBUTES
from remory.language.topics import TOPICS
from remory.models.json_answers import Schema, list_of, most_tokens, object_of, one_of, string
from remory.models.prompt import Question
from remory.operations.models import ChatTask
from remory.text.words import has_han

_NUMBERS = list_of({"type": "integer"}, 6)
# Chinese says as much in half of the characters, and one of those takes a small model up to three tokens.
_CHARACTERS: dict[Language, float] = {"en": 1, "zh": 0.5}
_TOKENS_A_CHARACTER: dict[Language, float] = {"en": 1, "zh": 3}

_Text = Callable[[int], Schema]
_SHAPES: dict[ChatTask, Callable[[_Text], Schema]] = {
    "rewrite": lambda text: object_of(note=text(400)),
    "topic": lambda text: object_of(topic=one_of(*TOPICS, "other")),
    "describe": lambda text: object_of(question=text(120)),
    "relations": lambda text: object_of(
        facts=list_of(object_of(subject=text(60), relation=one_of(*ATTRIBUTES), object=text(60)), 3)
    ),
    "answer": lambda text: object_of(text=text(300), notes=_NUMBERS),
    "insight": lambda text: object_of(text=text(200), notes=_NUMBERS),
    "summary": lambda text: object_of(lines=list_of(object_of(text=text(180), notes=_NUMBERS), 4)),
    "distil": lambda text: object_of(lines=list_of(object_of(text=text(240), notes=_NUMBERS), 3)),
}


def question_for(task: ChatTask, language: Language, material: Mapping[str, str], data_folder: Path) -> Question:
    """Returns the task's question, with those of its examples that are in the language."""
    instructions, examples, template = split_prompt(load_prompt(task, data_folder).template)
    schema = _SHAPES[task](lambda longest: string(int(longest * _CHARACTERS[language])))
    return Question(
        template,
        material,
        schema,
        most_tokens(schema, _TOKENS_A_CHARACTER[language]),
        instructions=instructions,
        examples=[each for each in examples if has_han(each[0]) == (language == "zh")] or examples,
    )
