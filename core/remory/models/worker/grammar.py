"""Turns a JSON schema into a llama.cpp grammar for compact JSON.

The grammar knows types, properties, `enum`, `const`, `anyOf`, local references, lengths and small ranges. What else a
schema asks is checked on the answer. The converter that comes with llama-cpp-python ignores ranges, and spells
Chinese `enum` values as escapes that no model would write.
"""

import json
import math
from typing import Any

Schema = dict[str, Any]

_MOST_REPEATS = 500  # llama.cpp refuses a grammar that repeats far more
_MOST_LISTED = 200
_PRIMITIVES = {
    "character": r"""[^"\\\x00-\x1f] | "\\" (["\\/nrt] | "u" [0-9a-fA-F]{4})""",
    "natural": '"0" | [1-9] [0-9]{0,14}',
    "fraction": '"." [0-9]{1,4}',
    "gap": '" "?',
}
_ANY_TYPE = ["string", "number", "boolean", "null"]


def to_grammar(schema: Schema) -> str:
    grammar = _Grammar(schema)
    rules = {"root": grammar.value(schema)} | grammar.rules | _PRIMITIVES
    return "".join(f"{name} ::= {body}\n" for name, body in rules.items())


class _Grammar:
    def __init__(self, root: Schema) -> None:
        self.rules: dict[str, str] = {}
        self._root = root
        self._references: dict[str, str] = {}

    def value(self, schema: Schema) -> str:
        if "$ref" in schema:
            return self._reference(schema["$ref"])
        if "const" in schema or "enum" in schema:
            return self._rule(" | ".join(map(_literal, schema.get("enum", [schema.get("const")]))))
        if options := schema.get("anyOf") or schema.get("oneOf"):
            return self._rule(" | ".join(map(self.value, options)))
        kinds = schema.get("type", "object" if "properties" in schema else _ANY_TYPE)
        return self._rule(" | ".join(self._typed(kind, schema) for kind in ([kinds] if type(kinds) is str else kinds)))

    def _rule(self, body: str) -> str:
        name = f"r{len(self.rules)}"
        self.rules[name] = body
        return name

    def _reference(self, pointer: str) -> str:
        if pointer not in self._references:
            name = self._references[pointer] = self._rule("")  # named first, as it may refer to itself
            target = self._root
            for key in pointer.split("/")[1:]:
                target = target[key]
            self.rules[name] = self.value(target)
        return self._references[pointer]

    def _typed(self, kind: str, schema: Schema) -> str:
        match kind:
            case "object":
                return self._object(schema)
            case "array":
                return self._array(schema)
            case "string":
                return rf'"\"" character{_repeats(schema.get("minLength", 0), schema.get("maxLength"))} "\""'
            case "integer" | "number":
                return _number(schema, is_whole=kind == "integer")
        return '"true" | "false"' if kind == "boolean" else '"null"'

    def _object(self, schema: Schema) -> str:
        required = schema.get("required", ())
        # Built from the end: what may follow a member, and what may come when none has yet.
        following = opening = '""'
        for name, part in reversed(schema.get("properties", {}).items()):
            member = f'{_literal(name)} ":" gap {self.value(part)} {following}'
            opening = self._rule(member if name in required else f"{member} | {opening}")
            following = self._rule(f'"," gap {member}' + ("" if name in required else f" | {following}"))
        return f'"{{" {opening} "}}"'

    def _array(self, schema: Schema) -> str:
        least, most = schema.get("minItems", 0), schema.get("maxItems")
        if most == 0:
            return '"[]"'
        item = self.value(schema.get("items", {}))
        items = f'{item} ("," gap {item}){_repeats(max(least - 1, 0), most and most - 1)}' if most != 1 else item
        return f'"[" ({items}){"" if least else "?"} "]"'


def _number(schema: Schema, *, is_whole: bool) -> str:
    low, high = schema.get("minimum", -math.inf), schema.get("maximum", math.inf)
    fraction = "" if is_whole else " fraction?"
    if high - low > _MOST_LISTED or low % 1 or high % 1 or (low < 0 and fraction):
        return ('"-"? ' if low < 0 else "") + f"natural{fraction}"
    below = [f'"{whole}"{fraction}' for whole in range(int(low), int(high))]
    return " | ".join([*below, f'"{int(high)}"' + (' ".0"?' if fraction else "")])


def _repeats(least: int, most: int | None) -> str:
    return f"{{{least},{'' if most is None or most > _MOST_REPEATS else most}}}"


def _literal(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False).encode(errors="replace").decode()
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
