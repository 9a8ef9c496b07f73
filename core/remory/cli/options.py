"""Command-line options, derived from the arguments of an operation."""

import inspect
import types
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import typer
from pydantic.fields import FieldInfo

from remory.operations.base import Operation
from remory.operations.memories import Filters

_FLAGS = {"limit": ("--limit", "-n"), "tags": ("--tag",), "keywords": ("--keyword",), "scopes": ("--scope",)}
_VALUE_NAMES: dict[object, str] = {
    **dict.fromkeys(("time", "expires", "since", "until", "as_of"), "TIME"),
    **dict.fromkeys(("id", "replaces"), "ID"),
    int: "N",
    float: "0..1",
}

# The table describes an argument only where an agent needs it, since each word costs the agent context.
SHARED_HELP = {
    "kind": "What sort of memory it is",
    "scope": "global, project (the current one), project:NAME or agent:NAME",
    "title": "A short heading",
    "topic": "The subject to file it under",
    "tags": "A tag",
    "keywords": "Another term that should find it",
    "scopes": "A scope to keep it to",
    "importance": "How much it matters",
    "confidence": "How sure it is",
    "expires": "When it stops being true, ISO 8601",
    "replaces": "The id of the memory that this supersedes",
    "dedup": "Count a repeated text as another occurrence, or store it again",
    "status": "Which memories",
    "order": "What comes first",
    "limit": "How many to show",
    "offset": "How many to skip",
    "explain": "Show each signal's part in the rank",
    "client": "The agent that it is meant for",
    "agent": "Only this agent's reads",
    "relation": "Such as depends_on, part_of, refines, contradicts",
    "weight": "How strong the link is",
    "note": "Why they are linked",
    "depth": "How many links to follow",
    "read_only": "Whether it is kept from writing",
    "max_tokens": "The most text to return, in estimated tokens",
}
_FILTER_HELP = {
    "scope": f"Only this scope: {SHARED_HELP['scope']}",
    "kind": "Only this kind",
    "topic": "Only this topic",
    "tag": "Only those with this tag",
    "anchor": "Only those anchored to this outside id",
    "conversation": "Only this conversation",
    "since": "From this time: ISO 8601, or words such as 'last week' or March",
    "until": "Up to this time, written like --since",
}


def derived_options(
    operation: type[Operation[Any]], *, without: set[str], option_help: Mapping[str, str]
) -> Iterator[inspect.Parameter]:
    """Yields an option for each argument. It defaults to None, which leaves defaults and checks to the operation."""
    for name, field in operation.model_fields.items():
        if name in without:
            continue
        value_type, choices = _type_of(field.annotation)
        is_filter = issubclass(operation, Filters) and name in _FILTER_HELP
        summary = _FILTER_HELP[name] if is_filter else option_help.get(name) or field.description
        option = typer.Option(
            *_flags(name, field, value_type),
            help=_help(summary or _summary_from_name(name, value_type), field, value_type, choices),
            metavar=_VALUE_NAMES.get(name) or _VALUE_NAMES.get(value_type),
            rich_help_panel="Filters" if is_filter else None,
        )
        yield inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[value_type | None, option]
        )


def without_blanks(values: list[str]) -> list[str]:
    """Drops empty values, so that `--tag ""` gives an empty list."""
    return [value for value in values if value]


def _flags(name: str, field: FieldInfo, value_type: Any) -> tuple[str, ...]:
    flag = name.replace("_", "-")
    if value_type is bool and field.default is not False:
        return (f"--{flag}/--no-{flag}",)
    return _FLAGS.get(name, (f"--{flag}",))


def _summary_from_name(name: str, value_type: Any) -> str:
    return f"{'Turn on' if value_type is bool else 'The'} {name.replace('_', ' ')}"


def _help(summary: str, field: FieldInfo, value_type: Any, choices: tuple[str, ...]) -> str:
    if choices:
        summary += f": {', '.join(choices)}"
    if field.is_required():
        summary += "; required"
    elif (default := field.get_default(call_default_factory=True)) and value_type is not bool:
        summary += f"; default {default}"
    return f"{summary}. Repeat it for more, or give '' for none." if value_type == list[str] else f"{summary}."


def _type_of(annotation: Any) -> tuple[Any, tuple[str, ...]]:
    """Returns the type that the shell's word is read as, and the choices if it has any."""
    members = list(_alternatives(annotation))
    if all(get_origin(member) is Literal for member in members):
        return str, tuple(choice for member in members for choice in get_args(member))
    if get_origin(members[0]) is list:
        return list[str], ()
    return members[0] if members[0] in (bool, int, float) else str, ()


def _alternatives(annotation: Any) -> Iterator[Any]:
    if get_origin(annotation) is Annotated:
        yield from _alternatives(get_args(annotation)[0])
    elif get_origin(annotation) in (Union, types.UnionType):
        for member in get_args(annotation):
            yield from _alternatives(member)
    elif annotation is not types.NoneType:
        yield annotation
