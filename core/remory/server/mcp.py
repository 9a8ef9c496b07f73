"""MCP over Streamable HTTP and SSE, once for each tool set, and the prompt `dream`."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

import anyio
from mcp import types
from mcp.server.auth.middleware.bearer_auth import AuthenticatedUser
from mcp.server.auth.provider import AccessToken
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.sse import SseServerTransport
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.shared.exceptions import MCPError
from mcp.shared.message import SessionMessage
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from remory import __version__
from remory.base.limits import MAX_REQUEST_BYTES
from remory.engine.engine import Engine
from remory.errors import RemoryError
from remory.operations import TOOL_SETS
from remory.operations.proposals import Propose
from remory.server import oversize
from remory.server.dispatch import run_operation
from remory.server.guard import CREDENTIALS
from remory.server.roots import RootsOverHttp, with_roots
from remory.server.tool_sets import ToolSet, tool_sets
from remory.vault.access import Credentials
from remory.vault.call import GLOBAL

_Context = ServerRequestContext[Any, Any]
# The guard has applied the real limit; mending a body's text can lengthen it.
_BODY_LIMIT = 4 * MAX_REQUEST_BYTES


_DREAM = types.Prompt(
    name="dream",
    title="Dream",
    description="Look over this project's conversations and notes, and propose what Remory should keep.",
    arguments=[types.PromptArgument(name="project", description="Another project's name, or global")],
)


async def _caller(
    context: _Context, request: types.InputResponseRequestParams
) -> Credentials | types.InputRequiredResult:
    assert context.request is not None, "every transport here is HTTP"
    return await with_roots(context, request, context.request.scope[CREDENTIALS])


async def _dream(engine: Engine, request: types.GetPromptRequestParams, caller: Credentials) -> types.GetPromptResult:
    """Returns what `propose` gives when it is called with no proposals, as a prompt."""
    if request.name != _DREAM.name:
        raise MCPError(types.INVALID_PARAMS, f"There is no prompt {request.name[:100]}. The only one is dream.")
    named = (request.arguments or {}).get("project", "").strip()
    scope = named if named == GLOBAL else f"project:{named.removeprefix('project:')}"
    try:
        result = await run_operation(engine, Propose, lambda: {"scope": scope} if named else {}, caller)
    except RemoryError as error:
        raise MCPError(types.INVALID_PARAMS, str(error), error.to_json()["error"]) from None
    content = types.TextContent(type="text", text=result["text"])
    return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=content)])


def _server(engine: Engine, tool_set: str, tools: ToolSet) -> Server[Any]:
    async def list_tools(context: _Context, parameters: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[types.Tool.model_validate(tool) for tool in tools.definitions()])

    async def call_tool(
        context: _Context, call: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        caller = await _caller(context, call)
        if isinstance(caller, types.InputRequiredResult):
            return caller
        return await tools.call(call.name, call.arguments or {}, caller)

    async def list_prompts(context: _Context, parameters: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=[_DREAM])

    async def get_prompt(
        context: _Context, request: types.GetPromptRequestParams
    ) -> types.GetPromptResult | types.InputRequiredResult:
        caller = await _caller(context, request)
        return caller if isinstance(caller, types.InputRequiredResult) else await _dream(engine, request, caller)

    can_dream = Propose.operation in TOOL_SETS.get(tool_set, ())
    server: Server[Any] = Server(
        "remory",
        title="Remory",
        version=__version__,
        instructions=tools.instructions,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=list_prompts if can_dream else None,
        on_get_prompt=get_prompt if can_dream else None,
        get_tool_input_schema=lambda name: None,  # no tool takes arguments from headers
    )
    server.middleware.clear()  # OpenTelemetry's, which would trace each call for nobody
    return server


class _ToolSetApp:
    """One tool set's three routes, as a single ASGI app."""

    def __init__(self, engine: Engine, tool_set: str, tools: ToolSet) -> None:
        prefixes = ["", "/default"] if tool_set == "default" else [f"/{tool_set}"]
        self._server = _server(engine, tool_set, tools)
        self._sse = SseServerTransport(f"{prefixes[0]}/messages/", max_request_body_size=_BODY_LIMIT)
        self.http = StreamableHTTPSessionManager(
            self._server, stateless=True, json_response=True, max_request_body_size=_BODY_LIMIT
        )
        self._streamable = RootsOverHttp(self.http.handle_request)
        self.routes = [
            *(Route(f"{prefix}/mcp", self) for prefix in prefixes),
            *(Route(f"{prefix}/sse", self, methods=["GET"]) for prefix in prefixes),
            Route(f"{prefixes[0]}/messages/", self, methods=["POST"]),
        ]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"].endswith("/mcp"):
            return await self._streamable(scope, receive, send)
        # The SDK then takes a stream's messages only from whoever opened it.
        credentials = scope[CREDENTIALS]
        who = f"{credentials.agent} {credentials.token_digest}"
        scope["user"] = AuthenticatedUser(AccessToken(token="", client_id=who, scopes=[]))
        if scope["path"].endswith("/messages/"):
            return await self._sse.handle_post_message(scope, receive, send)
        return await self._stream(scope, receive, send)

    async def _stream(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Serves one SSE session, and itself refuses the stand-ins for oversize requests."""
        forward, accepted = anyio.create_memory_object_stream[SessionMessage | Exception]()
        async with (
            self._sse.connect_sse(scope, receive, send) as (incoming, outgoing),
            anyio.create_task_group() as tasks,
        ):
            tasks.start_soon(self._server.run, accepted, outgoing, self._server.create_initialization_options())
            async with incoming, forward:
                async for item in incoming:
                    request = item.message if isinstance(item, SessionMessage) else None
                    if isinstance(request, types.JSONRPCRequest) and request.method == oversize.METHOD:
                        await outgoing.send(
                            SessionMessage(types.JSONRPCError.model_validate(oversize.reply(request.id)))
                        )
                    else:
                        await forward.send(item)


class McpEndpoints:
    """The routes of every tool set, and the lifespan that their session managers need."""

    def __init__(self, engine: Engine) -> None:
        self._apps = [_ToolSetApp(engine, name, tools) for name, tools in tool_sets(engine).items()]
        self.routes = [route for each in self._apps for route in each.routes]

    @asynccontextmanager
    async def lifespan(self, app: object) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            for each in self._apps:
                await stack.enter_async_context(each.http.run())
            yield
