"""The official MCP client over the two HTTP transports."""

from contextlib import asynccontextmanager

import httpx2
import mcp
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client


@asynccontextmanager
async def connected(url, token, mode="auto", **options):
    """`url` ends in /mcp or /sse, which decides the transport."""
    headers = {"Authorization": f"Bearer {token}"}
    async with httpx2.AsyncClient(headers=headers, timeout=120) as http:
        is_sse = url.endswith("/sse")
        transport = sse_client(url, headers=headers) if is_sse else streamable_http_client(url, http_client=http)
        async with mcp.Client(transport, mode=mode, **options) as client:
            yield client
