"""Building the JSON schemas that hold the chat model's answers to a shape."""

from typing import Any

Schema = dict[str, Any]


def string(longest: int) -> Schema:
    return {"type": "string", "maxLength": longest}


def one_of(*values: str) -> Schema:
    return {"type": "string", "enum": list(values)}


def object_of(**fields: Schema) -> Schema:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def list_of(item: Schema, most: int) -> Schema:
    return {"type": "array", "items": item, "maxItems": most}
