"""Building the JSON schema of a chat model's answer, and reading the answer, which is trusted in nothing."""

import json
import math
import re
from typing import Any

from remory.models.base import BadAnswer, CutOff
from remory.models.prompt import unescape_special_tokens
from remory.text.chunks import sanitised

Schema = dict[str, Any]


_PUNCTUATION = 5  # tokens around a value
_FENCED = re.compile(r"```(?:json)?(.*)```", re.DOTALL)


def string(longest: int) -> Schema:
    return {"type": "string", "maxLength": longest}


def one_of(*values: str) -> Schema:
    return {"type": "string", "enum": list(values)}


def object_of(**fields: Schema) -> Schema:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def list_of(item: Schema, most: int) -> Schema:
    return {"type": "array", "items": item, "maxItems": most}


def most_tokens(schema: Schema, tokens_a_character: float) -> int:
    """Return how many tokens the longest answer that follows the schema can take."""
    if fields := schema.get("properties"):
        return sum(len(name) + _PUNCTUATION + most_tokens(each, tokens_a_character) for name, each in fields.items())
    if "items" in schema:
        return int(schema["maxItems"]) * (_PUNCTUATION + most_tokens(schema["items"], tokens_a_character))
    longest_choice = max(map(len, schema.get("enum", ())), default=_PUNCTUATION)
    return math.ceil(schema["maxLength"] * tokens_a_character) if "maxLength" in schema else longest_choice


def parse_answer(text: str) -> Any:
    """Parse an answer as JSON. A model that was not constrained may think aloud first, or use a code block."""
    said = text.split("</think>", 1)[-1]  # the opening tag may have been part of the prompt
    for candidate in (text, said, *_FENCED.findall(said)):
        try:
            return _storable(json.loads(candidate, strict=False))
        except (RecursionError, ValueError):
            continue
    raise CutOff() if said.lstrip().startswith("<think>") else BadAnswer("The chat model's answer is not JSON.")


def conforming_answer(text: str, schema: dict[str, Any]) -> Any:
    """Parse an answer, leave out what is too long, and raise BadAnswer unless the rest follows the schema."""
    from jsonschema import Draft202012Validator  # slow to import

    answer = _within_limits(parse_answer(text), schema)
    if fault := next(Draft202012Validator(schema).iter_errors(answer), None):
        # The fault's own message would quote the answer.
        raise BadAnswer(
            "The chat model's answer breaks the rule `{validator}` of its schema.", validator=fault.validator
        )
    return answer


def _within_limits(value: Any, schema: Schema) -> Any:
    """Drop surplus items and fields, and empty a text that reaches its limit, where a grammar breaks it off."""
    match value:
        case str() if len(value) >= schema.get("maxLength", math.inf):
            return ""
        case list():
            return [_within_limits(item, schema.get("items", {})) for item in value[: schema.get("maxItems")]]
        case dict() if fields := schema.get("properties"):
            return {name: _within_limits(item, fields[name]) for name, item in value.items() if name in fields}
    return value


def _storable(value: Any) -> Any:
    match value:
        case str():
            return unescape_special_tokens(sanitised(value))
        case float() if not math.isfinite(value):
            raise ValueError("not a number")
        case list():
            return [_storable(item) for item in value]
        case dict():
            return {_storable(key): _storable(item) for key, item in value.items()}
    return value
