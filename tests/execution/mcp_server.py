"""An MCP server on the official SDK. `amount` picks how a call goes."""

import os
import sys
import time
from pathlib import Path

import anyio
from mcp.server import MCPServer
from pydantic import BaseModel

folder = Path(os.environ["FOLDER"])
server = MCPServer("till")
FAIL, DIE, HANG, STALL, WAIT = 11, 12, 13, 14, 15


class Receipt(BaseModel):
    status: str
    key: str


def note(file: str, value: object) -> None:
    with (folder / file).open("a") as log:
        print(value, file=log)


@server.tool()
async def charge(cents: int, key: str) -> Receipt:
    note("calls", cents)
    if cents == FAIL:
        raise ValueError("no such account")
    if cents == DIE:
        os._exit(1)
    if cents == HANG:
        time.sleep(600)
    while cents == STALL or (cents == WAIT and not (folder / "go").exists()):
        await anyio.sleep(0.02)
    return Receipt(status="paid" if cents < 100 else "declined", key=key)


note("pids", os.getpid())
if sys.argv[1:]:
    server.run("streamable-http", port=int(sys.argv[1]))
else:
    server.run()
