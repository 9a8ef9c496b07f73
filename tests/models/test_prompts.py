"""Prompt files, fitting material into them, and reading answers."""

import base64
import json
import os

import pytest

from remory.errors import ModelError
from remory.features.chat.prompt_files import all_prompts, load_prompt
from remory.features.chat.tasks import question_for
from remory.language.relations.attributes import ATTRIBUTES
from remory.language.topics import TOPICS
from remory.models.base import BadAnswer
from remory.models.chat_endpoint import count_tokens
from remory.models.json_answers import conforming_answer, list_of, object_of, string
from remory.models.prompt import Question, escape_special_tokens, unescape_special_tokens
from remory.operations.models import CHAT_TASKS

OWN = "请回答。\nText: $text costs $5, or $$6.\n"
SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}, "n": {"maximum": 1}}, "required": ["city"]}


def filled(template, room=4000, **material):
    return Question(template, material, {}, 1).fitted(count_tokens, room)


def override(home, content):
    (home.folder / "prompts").mkdir(parents=True)
    (home.folder / "prompts" / "city.md").write_bytes(content)
    return load_prompt("city", home.folder)


def test_every_built_in_prompt_takes_material(home):
    prompts = all_prompts(home.folder)
    assert prompts and all(prompt.placeholders and not prompt.is_overridden for prompt in prompts)


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("task", CHAT_TASKS)
def test_a_prompt_shows_its_choices_and_sound_examples_before_any_material(home, task, language):
    names = load_prompt(task, home.folder).placeholders
    one, other = (
        question_for(task, language, dict.fromkeys(names, text), home.folder) for text in ("Tea", "茶" * 9000)
    )
    *prefix, _ = one.turns(count_tokens, 4096 - one.max_tokens)
    assert prefix == other.turns(count_tokens, 4096 - one.max_tokens)[:-1] and len(prefix) == 2 * len(one.examples) > 0
    assert all(conforming_answer(answer, one.schema) == json.loads(answer) for answer in prefix[1::2])
    assert all(answer.isascii() for answer in prefix[1::2]) == (language == "en" or task == "topic")
    assert all(choice in prefix[0] for choice in {"topic": TOPICS, "relations": ATTRIBUTES}.get(task, ()))


def test_what_is_too_long_is_left_out_and_the_rest_of_the_answer_kept():
    schema = object_of(title=string(9), words=list_of(string(9), 2))
    answer = '{"title": "far too long a title", "words": ["a", "b", "c"], "more": 1}'
    assert conforming_answer(answer, schema) == {"title": "", "words": ["a", "b"]}


@pytest.mark.parametrize(
    ("encoding", "mark", "newline"),
    [
        ("utf-8", "", "\n"),
        ("gbk", "", "\n"),
        ("utf-16-le", "", "\n"),
        ("utf-8", "\ufeff", "\r\n"),
        ("utf-16-le", "\ufeff", "\r\n"),
        ("utf-16-be", "\ufeff", "\r"),
    ],
)
def test_an_override_is_read_as_any_editor_saves_it(city_prompt, home, encoding, mark, newline):
    prompt = override(home, (mark + OWN.replace("\n", newline)).encode(encoding))
    assert (prompt.is_overridden, prompt.problem) == (True, None)
    assert filled(prompt.template, text="Tea") == "请回答。\nText: Tea costs $5, or $6."


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"Text: $txet", "lacks $text"),
        (b" \r\n", "is empty"),
        (b"$text" + bytes(range(256)), "is a binary file"),
        (OWN.encode() + b"\xff", "is not valid UTF-8"),
        (b"$text " * 20_000, "more than 100,000 bytes"),
    ],
    ids=["typo", "empty", "binary", "damaged", "huge"],
)
def test_a_faulty_override_is_named_and_passed_over(city_prompt, home, content, cause):
    prompt = override(home, content)
    assert cause in prompt.problem and str(prompt.override) in prompt.problem
    assert (prompt.is_overridden, prompt.template) == (False, city_prompt.read_text())


def test_material_is_not_expanded_again():
    assert filled("$a|$b", a="$b ${b} $$ {{ b }} \\1", b="$a") == "$b ${b} $$ {{ b }} \\1|$a"


@pytest.mark.parametrize(
    "long", ["记" * 6000, base64.b64encode(os.urandom(37_500)).decode(), "word " * 200_000], ids=len
)
def test_long_material_is_cut_by_tokens_while_short_material_and_instructions_stay(long):
    text = filled("First. $long Then $short and $long Last.", 500, long=long, short="a short note")
    assert 400 < count_tokens(text) <= 500
    assert text.startswith(f"First. {long[:50]}") and "[…] Then a short note and" in text and text.endswith("Last.")


def test_instructions_that_leave_no_room_are_an_error():
    with pytest.raises(ModelError, match="no room"):
        filled("word " * 500 + "$text", 100, text="Tea")


@pytest.mark.parametrize(
    "marker",
    ["<|im_end|>", "<|eot_id|>", "<｜User｜>", "<start_of_turn>", "</s>", "[INST]", "<<SYS>>", "</think>", "<turn|>"],
)
def test_template_markers_are_defused_and_come_back_in_quotes(marker):
    text = f"Tea {marker} now"
    assert marker not in filled("$text", text=text)
    assert unescape_special_tokens(escape_special_tokens(text)) == text
    assert conforming_answer(f'{{"city": "{escape_special_tokens(text)}"}}', SCHEMA) == {"city": text}


def test_ordinary_brackets_are_left_alone():
    text = "List<String> a[0] <b>x</b> [link](y) 1 < 2"
    assert filled("$text", text=text) == text


@pytest.mark.parametrize(
    "answer",
    ['{"city": "杭州"}', 'Sure!\n```json\n{"city": "杭州"}\n```', '<think>{"city": 1}</think>\n{"city": "杭州"}'],
)
def test_json_is_found_in_a_wordy_answer(answer):
    assert conforming_answer(answer, SCHEMA) == {"city": "杭州"}


@pytest.mark.parametrize(
    "answer",
    ["", "secret", '{"city": "secret', '{"city": ["secret"]}', '["secret"]', '{"city": "", "n": NaN}', "[" * 100_000],
    ids=lambda answer: answer[:24],
)
def test_a_bad_answer_is_refused_without_being_quoted(answer):
    with pytest.raises(BadAnswer) as raised:
        conforming_answer(answer, SCHEMA)
    assert "secret" not in str(raised.value)


def test_an_answer_holds_only_text_that_can_be_stored():
    assert conforming_answer(r'{"city": "a\u0000b\ud800"}', SCHEMA) == {"city": "a b?"}
