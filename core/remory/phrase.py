"""English text that keeps its template and parameters, so that the app can show it in another wording."""

from collections.abc import Mapping
from string import Formatter
from typing import Any, Self

_FORMATTER = Formatter()


class Phrase(str):
    """`Phrase("No agent is named {name}.", name=name)` is the filled-in string. The template is its `id`.

    A template that names none of the parameters is taken as it is. A parameter that is a phrase itself, or an error,
    is reworded with it; any other is kept as text. Joining or slicing gives a plain string.
    """

    id: str
    parameters: dict[str, str]

    def __new__(cls, template: str, /, **given: object) -> Self:
        if isinstance(template, cls):
            return template
        parameters = {}
        if any(f"{{{name}{end}" in template for name in given for end in "}:!"):
            for _, name, spec, conversion in _FORMATTER.parse(template):
                if name:
                    value = _FORMATTER.convert_field(given[name], conversion)
                    parameters[name] = format(value, spec) if spec else str(value)
        phrase = super().__new__(cls, fill(template, parameters))
        phrase.id, phrase.parameters = template, parameters
        return phrase

    def __str__(self) -> str:
        return self

    def without(self, prefix: str) -> Self:
        return self.from_json(self.to_json() | {"id": self.id.removeprefix(prefix)})

    def to_json(self) -> dict[str, Any]:
        given = {name: each.to_json() if isinstance(each, Phrase) else each for name, each in self.parameters.items()}
        return {"id": self.id, "parameters": given}

    @classmethod
    def from_json(cls, body: Mapping[str, Any]) -> Self:
        given = body["parameters"].items()
        parameters = {name: each if isinstance(each, str) else cls.from_json(each) for name, each in given}
        phrase = str.__new__(cls, fill(body["id"], parameters))
        phrase.id, phrase.parameters = body["id"], parameters
        return phrase


def fill(template: str, parameters: Mapping[str, str]) -> str:
    """Returns the template with the parameters, which are formatted already. Without any, braces are plain text."""
    if not parameters:
        return template
    return "".join(text + (parameters[name] if name else "") for text, name, _, _ in _FORMATTER.parse(template))


def templates_of(fields: Mapping[str, object]) -> dict[str, Any]:
    """Returns `{"templates": ...}` for the fields that have parameters, or nothing. Any other text is its own id."""
    found = {name: each.to_json() for name, each in fields.items() if isinstance(each, Phrase) and each.parameters}
    return {"templates": found} if found else {}
