"""What an operation is: a name, arguments, a result, and who may call it."""

import difflib
import inspect
from collections.abc import Mapping
from enum import Enum
from typing import Any, ClassVar, Generic, Self, TypeVar

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    SerializationInfo,
    SerializerFunctionWrapHandler,
    ValidationError,
    ValidatorFunctionWrapHandler,
    field_validator,
    model_serializer,
    model_validator,
)
from pydantic_core import ErrorDetails

from remory.errors import InvalidInput, RemoryError, TooLarge
from remory.phrase import Phrase, templates_of

_PROBLEMS_SHOWN = 5


class Access(Enum):
    READ = "any agent"
    WRITE = "agents that may write"
    OWNER = "the owner"


class Result(BaseModel):
    model_config = ConfigDict(defer_build=True)

    def to_json(self, *, templates: bool = False) -> dict[str, Any]:
        """Optional fields are left out while empty, which spares an agent's context."""
        return self.model_dump(mode="json", exclude_defaults=True, context={"templates": templates})


class Template(Result):
    id: str = Field(description="The English text, with a {name} for each parameter")
    parameters: dict[str, "str | Template"]


class Explained(Result):
    """A result with sentences for people, each of which stays a `Phrase` on its way through JSON."""

    templates: dict[str, Template] = Field(
        default={}, repr=False, description="By field, for each sentence that has parameters. Only over REST"
    )

    @field_validator("message", "hint", "problem", "notice", "reason", mode="wrap", check_fields=False)
    @classmethod
    def _keep_phrase(cls, given: object, validate: ValidatorFunctionWrapHandler) -> object:
        valid = validate(given)
        return given if isinstance(given, Phrase) else valid

    @model_validator(mode="after")
    def _read_templates(self) -> Self:
        while self.templates:
            name, template = self.templates.popitem()
            setattr(self, name, Phrase.from_json(template.model_dump()))
        return self

    # A return type would take the place of the fields in the OpenAPI document.
    @model_serializer(mode="wrap")
    def _write_templates(self, dump: SerializerFunctionWrapHandler, info: SerializationInfo):  # type: ignore[no-untyped-def]
        is_wanted = info.context is None or info.context["templates"]
        return dump(self) | (templates_of(vars(self)) if is_wanted else {})


class Written(Result):
    batch: str


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False, defer_build=True)


ResultT = TypeVar("ResultT", bound=Result)


class Operation(Arguments, Generic[ResultT]):
    """A subclass declares one operation: its fields are the arguments, its docstring the description."""

    operation: ClassVar[str]
    access: ClassVar[Access]
    result: ClassVar[type[Result]]
    is_urgent: ClassVar[bool]
    """Somebody waits for this short call, so background work keeps out of its way."""
    is_destructive: ClassVar[bool]
    """It may replace or remove what is stored. MCP clients are told so."""

    def __init_subclass__(
        cls, name: str = "", access: Access = Access.OWNER, urgent: bool = False, destructive: bool = False
    ) -> None:
        super().__init_subclass__()
        if name:
            cls.operation, cls.access, cls.is_urgent, cls.is_destructive = name, access, urgent, destructive
            parent: Any = cls.__base__
            (cls.result,) = parent.__pydantic_generic_metadata__["args"]

    @classmethod
    def description(cls) -> str:
        return " ".join(inspect.cleandoc(cls.__doc__ or "").split())

    @classmethod
    def parse(cls, arguments: object) -> Self:
        """Check arguments from outside. Null stands for an argument that was left out."""
        if not isinstance(arguments, Mapping):
            raise InvalidInput(
                Phrase("The arguments of {operation} must be a JSON object.", operation=cls.operation), cls._usage()
            )
        try:
            return cls.model_validate({key: value for key, value in arguments.items() if value is not None})
        except ValidationError as error:
            raise cls._refusal(error.errors(include_input=False, include_url=False)) from None

    @classmethod
    def _refusal(cls, problems: list[ErrorDetails]) -> RemoryError:
        message = " ".join(cls._describe(problem) for problem in problems[:_PROBLEMS_SHOWN])
        if len(problems) > _PROBLEMS_SHOWN:
            message += f" There are {len(problems) - _PROBLEMS_SHOWN} more problems."
        if any(problem["type"] == "too_large" for problem in problems):
            return TooLarge(message, "Split it into smaller parts.")
        return InvalidInput(message, cls._usage())

    @classmethod
    def _describe(cls, problem: ErrorDetails) -> str:
        place = "".join(f"[{part}]" if isinstance(part, int) else f".{part[:60]}" for part in problem["loc"])[1:]
        if problem["type"] == "missing":
            return f"`{place}` is required."
        if problem["type"] == "extra_forbidden":
            close = difflib.get_close_matches(place, cls.model_fields, n=1)
            return f"`{place}` is not an argument" + (f"; did you mean `{close[0]}`?" if close else ".")
        reason = problem["msg"].removeprefix("Value error, ").replace("Input should", "it must")
        return f"`{place}`: {reason}." if place else f"{reason}."

    @classmethod
    def _usage(cls) -> str:
        fields = sorted(cls.model_fields.items(), key=lambda item: not item[1].is_required())
        names = [name + ("" if field.is_required() else "?") for name, field in fields]
        return f"{cls.operation} takes {', '.join(names) or 'no arguments'}."
