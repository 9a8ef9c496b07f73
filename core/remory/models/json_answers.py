"""Building the JSON schema of a chat model's answer, and reading the answer, which is trusted in nothing."""

import json
import math
import re
from typing import Any

from remory.models.base import BadAnswer
from remory.models.prompt import unescape_special_tokens
from remory.text.chunks import sanitised

Schema = dict[str, Any]


_THINKING = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
_FENCED = re.compile(r"```(?:json)?(.*)```", re.DOTALL)


def string(longest: int) -> Schema:
    return {"type": "string", "maxLength": longest}


def one_of(*values: str) -> Schema:
    return {"type": "string", "enum": list(values)}


def object_of(**fields: Schema) -> Schema:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def list_of(item: Schema, most: int) -> Schema:
    return {"type": "array", "items": item, "maxItems": most}


def parse_answer(text: str) -> Any:
    """Parse an answer as JSON. A model that was not constrained may think aloud first, or use a code block."""
    text = _THINKING.sub("", text)
    for candidate in (text, *_FENCED.findall(text)):
        try:
            return _storable(json.loads(candidate, strict=False))
        except (RecursionError, ValueError):
            continue
    raise BadAnswer("The chat model's answer is not JSON.")


def conforming_answer(text: str, schema: dict[str, Any]) -> Any:
    """Parse an answer, and raise BadAnswer unless it follows the schema."""
    from jsonschema import Draft202012Validator  # slow to import

    answer = parse_answer(text)
    if fault := next(Draft202012Validator(schema).iter_errors(answer), None):
        # The fault's own message would quote the answer.
        raise BadAnswer(
            "The chat model's answer breaks the rule `{validator}` of its schema.", validator=fault.validator
        )
    return answer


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
