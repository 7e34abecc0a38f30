"""The widget: its files, its visitors' tokens, and the chat that it draws."""

import hashlib
import json
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Self

from babel import Locale
from fastapi import APIRouter, Depends, Query, Request
from starlette.responses import FileResponse, Response

from handrail.definition.blueprint import Blueprint
from handrail.language import default_sentences, packs
from handrail.runtime.incoming import MAX_MESSAGE_CHARACTERS
from handrail.server import bodies, chat, responses
from handrail.server.parameters import ConversationId, TheCaller, TheEngine, reader
from handrail.server.refusals import Refusal

VISIT_SECONDS = 24 * 3600
_FOLDER = Path(__file__).parents[1] / "console"
_TYPES = {".js": "text/javascript", ".css": "text/css", ".json": "application/json"}

router = APIRouter(include_in_schema=False)


def _wording(blueprint: Blueprint) -> dict[str, object]:
    names = [name for name in default_sentences() if name.startswith(packs.WIDGET)]
    languages = {
        code: {
            "direction": Locale.parse(code.replace("-", "_")).text_direction,
            "words": {n.removeprefix(packs.WIDGET): each.language.template(n) for n in names},
        }
        for code, each in blueprint.translations.items()
    }
    return {"languages": languages, "longest": MAX_MESSAGE_CHARACTERS}


@dataclass(frozen=True)
class Files:
    """Their address changes with their content, so a page that has them asks only for one."""

    contents: dict[str, bytes]
    version: str

    @classmethod
    def of(cls, blueprint: Blueprint) -> Self:
        kinds = ("core/*.js", "chat/*.js", "widget/*.js", "styles/*.css")
        paths = sorted(path for kind in kinds for path in _FOLDER.glob(kind))
        contents = {path.relative_to(_FOLDER).as_posix(): path.read_bytes() for path in paths}
        contents["wording.json"] = json.dumps(_wording(blueprint)).encode()
        return cls(contents, hashlib.sha256(b"\0".join(contents.values())).hexdigest()[:12])


@router.get("/widget.js")
async def read_loader(request: Request) -> Response:
    files: Files = request.app.state.widget
    script = files.contents["widget/loader.js"].replace(b"{version}", files.version.encode())
    return Response(script, headers={"Cache-Control": "max-age=60"}, media_type=_TYPES[".js"])


@router.get("/widget/files/{version}/{name:path}")
async def read_file(version: str, name: str, request: Request) -> Response:
    """Any version is answered, as workers differ during a deployment."""
    files: Files = request.app.state.widget
    if name not in files.contents:
        raise Refusal(404, "The widget has no such file.")
    lasting = {"Cache-Control": "max-age=31536000, immutable"} if version == files.version else {}
    return Response(files.contents[name], headers=lasting, media_type=_TYPES[Path(name).suffix])


@router.post("/widget/visitors")
async def admit_visitor(
    request: Request, caller: TheCaller, engine: TheEngine, body: bodies.Nothing | None = None
) -> Response:
    """A token for the new conversation that the gate has named, or a later one for its bearer."""
    if caller.origin is None:
        raise Refusal(403, "This is for anonymous visitors. Send no key, or a visitor's token.")
    agent, expires = engine.services.blueprint.definition.name, time.time() + VISIT_SECONDS
    token = request.app.state.keys.token(agent, caller.conversation, None, expires, caller.origin)
    return responses.as_json({"token": token, "conversation": caller.conversation})


@router.get("/widget/conversations/{id}", dependencies=[Depends(reader)])
def read_chat(
    conversation: ConversationId,
    engine: TheEngine,
    cursor: Annotated[str, Query(pattern=r"^([0-9]{1,9}(\.\w{1,16})?)?$")] = "",
    language: Annotated[str, Query(max_length=40)] = "",
) -> Response:
    update = chat.update(engine, conversation, cursor, language)
    if update is None:
        return Response(status_code=204)
    return responses.as_json(update.model_dump(mode="json"))


@router.get("/demo")
async def demo() -> FileResponse:
    return FileResponse(_FOLDER / "demo/index.html")
