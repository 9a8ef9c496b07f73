"""What each MCP address serves: operations as tools, or a dialect."""

import json
from typing import Any, Protocol

from mcp import types
from mcp.shared.exceptions import MCPError

from remory.engine.engine import Engine
from remory.errors import NotFound, RemoryError
from remory.operations import MEMORY_ENGINE, OPERATIONS, TOOL_SETS, VECRECALL
from remory.server.dialects import memory_engine, vecrecall
from remory.server.dialects.dialect import Caller, Dialect
from remory.server.dispatch import off_the_loop, perform
from remory.server.tools import INSTRUCTIONS, definition, tool_definitions
from remory.vault.access import Credentials

_SERVER_ERROR = -32000


class ToolSet(Protocol):
    instructions: str

    def definitions(self) -> list[dict[str, Any]]: ...

    async def call(self, name: str, arguments: object, credentials: Credentials) -> types.CallToolResult: ...


def tool_sets(engine: Engine) -> dict[str, ToolSet]:
    return {
        **{name: _Operations(engine, name) for name in TOOL_SETS},
        MEMORY_ENGINE: _Translated(engine, memory_engine.DIALECT),
        VECRECALL: _Translated(engine, vecrecall.DIALECT),
    }


class _Operations:
    instructions = INSTRUCTIONS

    def __init__(self, engine: Engine, name: str) -> None:
        self._engine = engine
        self._name = name

    def definitions(self) -> list[dict[str, Any]]:
        return tool_definitions(self._name)

    async def call(self, name: str, arguments: object, credentials: Credentials) -> types.CallToolResult:
        try:
            if name not in TOOL_SETS[self._name]:
                raise NotFound(f"There is no tool {name[:100]}.", f"The tools are {', '.join(TOOL_SETS[self._name])}.")
            result = await perform(self._engine, OPERATIONS[name], lambda: arguments, credentials)
        except RemoryError as error:
            return types.CallToolResult(content=_content(str(error)), is_error=True)
        return types.CallToolResult(content=_content(result), structured_content=result)


class _Translated:
    def __init__(self, engine: Engine, dialect: Dialect) -> None:
        self._engine = engine
        self._dialect = dialect
        self.instructions = dialect.instructions

    def definitions(self) -> list[dict[str, Any]]:
        return [
            definition(tool.arguments, reads=tool.effect == "reads", destroys=tool.effect == "changes")
            for tool in self._dialect.tools.values()
        ]

    async def call(self, name: str, arguments: object, credentials: Credentials) -> types.CallToolResult:
        caller = Caller(self._engine, credentials)
        try:
            result = await off_the_loop(name, lambda: self._dialect.call(name, caller, arguments))
        except RemoryError as error:
            if self._dialect.errors == "json_rpc":
                raise MCPError(_SERVER_ERROR, str(error), error.to_json()["error"]) from None
            return types.CallToolResult(content=_content(str(error)), is_error=True)
        return types.CallToolResult(content=_content(result))


def _content(result: object) -> list[types.ContentBlock]:
    text = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False, separators=(",", ":"))
    return [types.TextContent(type="text", text=text)]
