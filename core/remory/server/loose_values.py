"""Reading a tool's arguments as clients and models really send them: "5", "false", a list in a string, or ""."""

import json
from functools import cache
from typing import Any

from pydantic import BaseModel, ValidationError

_JSON_TYPES: dict[str, tuple[type, ...]] = {
    "integer": (int, float),
    "number": (int, float),
    "boolean": (bool,),
    "array": (list,),
    "object": (dict,),
}


def as_declared(arguments: object, model: type[BaseModel], schema: dict[str, Any], *, reads: bool) -> object:
    """Returns the arguments in the types of the tool's `schema`. What cannot be read so is left for `parse` to refuse.

    An empty optional argument counts as left out, unless a writing tool takes it, as `update` does to clear a field.
    """
    if not isinstance(arguments, dict):
        return arguments
    blank = (name for name, value in arguments.items() if value == "" and name in schema["properties"])
    kept = {name: "" for name in blank if not reads and _takes_blank(model, name)}
    return _members(arguments, schema) | kept


@cache
def _takes_blank(model: type[BaseModel], name: str) -> bool:
    try:
        model.model_validate({name: ""})
    except ValidationError as error:
        return all(problem["loc"][:1] != (name,) for problem in error.errors())
    return True


def _members(given: dict[str, Any], schema: dict[str, Any]) -> dict[str, Any]:
    known, required = schema.get("properties", {}), schema.get("required", ())
    return {
        name: _converted(value, known.get(name, {}))
        for name, value in given.items()
        if name not in known or name in required or not (isinstance(value, str) and not value.strip())
    }


def _converted(value: object, schema: dict[str, Any]) -> object:
    wanted = schema.get("type")
    if isinstance(value, str) and wanted in _JSON_TYPES:
        value = _decoded(value, wanted)
    match wanted, value:
        case "string", int() if not isinstance(value, bool):  # an id that is all digits, or a year
            return str(value)
        case "integer", float(number) if number.is_integer():
            return int(number)
        case "array", list(items):
            return [_converted(item, schema.get("items", {})) for item in items]
        case "object", dict(members):
            return _members(members, schema)
    return value


def _decoded(text: str, wanted: str) -> object:
    bare = text.strip()
    try:
        value = json.loads(bare if wanted in ("array", "object") else bare.lower())
        if value is None or type(value) in _JSON_TYPES[wanted]:
            return value
    except (ValueError, RecursionError):
        pass
    is_one_item = wanted == "array" and bare and not bare.startswith("[") and "," not in bare
    return [text] if is_one_item else text
