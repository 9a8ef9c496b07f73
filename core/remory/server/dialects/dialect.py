"""What a dialect is: tools declared as functions, and the caller through which they reach operations."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, ConfigDict, Field, create_model

from remory.client.methods import Methods
from remory.engine.engine import Engine
from remory.errors import NotFound
from remory.operations.base import Operation, Result, ResultT
from remory.operations.fields import NO_TOPIC
from remory.operations.memories import Memory
from remory.operations.recall import Hit
from remory.operations.settings import DialectSettings
from remory.vault.access import Credentials

GENERAL = "general"
"""What both systems file a memory under when it has no topic."""

Json = dict[str, Any]
Effect = Literal["reads", "adds", "changes"]
_Function = TypeVar("_Function", bound=Callable[..., object])

# Neither system has a limit, so a script that asks for more gets the most.
HitCount = Annotated[int, Field(ge=1), AfterValidator(lambda count: min(count, 100))]
RowCount = Annotated[int, Field(ge=1), AfterValidator(lambda count: min(count, 1000))]


class Caller(Methods):
    """Every operation, with the rights of whoever called the tool."""

    def __init__(self, engine: Engine, credentials: Credentials) -> None:
        self._engine = engine
        self._credentials = credentials

    def run(self, request: Operation[ResultT]) -> ResultT:
        return self._engine.run(request, self._credentials)

    @cached_property
    def own(self) -> DialectSettings:
        return self.dialect_settings()

    def whole(self, ids: Iterable[str]) -> dict[str, Memory]:
        """Returns these memories by id. Unlike `get`, it strengthens none of them."""
        return {memory.id: memory for memory in self.list(ids=[*ids], status="any", limit=1000).memories}

    def with_memories(self, hits: list[Hit]) -> list[tuple[Hit, Memory]]:
        memories = self.whole(hit.id for hit in hits)
        return [(hit, memories[hit.id]) for hit in hits if hit.id in memories]


def topic_to_store(topic: str | None) -> str | None:
    return None if not topic or topic == GENERAL else topic


def topic_filter(topic: str | None) -> str | None:
    return NO_TOPIC if topic == GENERAL else topic or None


def topic_counts(caller: Caller, scope: str | None = None) -> dict[str, int]:
    figures = caller.stats(scope=scope, top=100_000)
    counts = dict(figures.top_topics)
    if without := figures.by_status["active"] - sum(counts.values()):
        counts[GENERAL] = counts.get(GENERAL, 0) + without
    return counts


class _Arguments(Operation[Result]):
    """The base of a tool's arguments. Types are lax, as in the originals and in a query string: "5" is a number."""

    model_config = ConfigDict(strict=False)


@dataclass
class Tool:
    function: Callable[..., object]
    effect: Effect

    @cached_property
    def arguments(self) -> type[Operation[Any]]:
        _, *parameters = inspect.signature(self.function).parameters.values()
        fields: Json = {
            each.name: (each.annotation, ... if each.default is each.empty else each.default) for each in parameters
        }
        model = create_model(self.function.__name__, __base__=_Arguments, __doc__=self.function.__doc__, **fields)
        model.operation = self.function.__name__
        return model

    def __call__(self, caller: Caller, arguments: object) -> object:
        return self.function(caller, **dict(self.arguments.parse(arguments)))


def tool(effect: Effect) -> Callable[[_Function], _Function]:
    """Marks a function as a tool. Its name, its parameters after the first, and its docstring are the tool's."""

    def mark(function: _Function) -> _Function:
        vars(function)["effect"] = effect
        return function

    return mark


def tools_in(namespace: Mapping[str, Any]) -> dict[str, Tool]:
    functions = (value for value in namespace.values() if hasattr(value, "effect"))
    return {function.__name__: Tool(function, function.effect) for function in functions}


@dataclass
class Dialect:
    instructions: str
    errors: Literal["missing_is_a_result", "json_rpc"]
    tools: dict[str, Tool]

    def call(self, name: str, caller: Caller, arguments: object) -> object:
        if name not in self.tools:
            raise NotFound(
                "There is no tool {name}.", "The tools are {tools}.", name=name[:100], tools=", ".join(self.tools)
            )
        try:
            return self.tools[name](caller, arguments)
        except NotFound as error:
            if self.errors == "missing_is_a_result":
                return {"error": str(error)}
            raise
