"""`memstream mcp`."""

from typing import Annotated

import typer


def mcp(user: Annotated[str, typer.Option(help="Whose memory to serve. No tool can reach another's.")]) -> None:
    """Serve remember, recall and forget to an MCP host, over standard input and output."""
    import asyncio

    from memstream_services.mcp.server import serve

    asyncio.run(serve(user))
