"""Asks a server a few things through the official MCP SDK, and prints what it saw as JSON.

Usage: sdk_client.py PROGRAM|URL legacy|auto
"""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters
from mcp.types import CallToolResult, TextContent


def text_of(result: CallToolResult, *, is_error: bool) -> str:
    (content,) = result.content
    assert isinstance(content, TextContent)
    assert result.is_error == is_error
    assert result.structured_content is None
    return content.text


async def main(target: str, mode: str) -> None:
    program = StdioServerParameters(command=target, args=["serve"], env=dict(os.environ))
    server = target if target.startswith("http://") else program
    async with Client(server, mode=mode, read_timeout_seconds=60) as client:
        listed = await client.list_tools()
        answer = await client.call_tool("lookup_symbol", {"symbol": "greet"})
        error = await client.call_tool("lookup_symbol", {})
        seen = {
            "version": client.protocol_version,
            "tools": [tool.name for tool in listed.tools],
            "answer": text_of(answer, is_error=False),
            "error": text_of(error, is_error=True),
        }
    print(json.dumps(seen))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], sys.argv[2]))
