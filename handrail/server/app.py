"""The web application: its routes, its console and its errors."""

from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Security
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import FileResponse, Response
from starlette.staticfiles import StaticFiles

from handrail.definition.blueprint import digest
from handrail.errors import StoreError
from handrail.runtime.engine import Engine
from handrail.server import bodies, views
from handrail.server.access import Keys
from handrail.server.dispatch import Dispatcher
from handrail.server.gate import Gate
from handrail.server.refusals import Refusal
from handrail.server.routes import completions, customers, operators, widget

CONSOLE = Path(__file__).with_name("console")


async def _invalid(request: Request, error: Exception) -> Response:
    """FastAPI's own answer quotes the input, which can hold a secret."""
    assert isinstance(error, RequestValidationError)
    fault = error.errors()[0]
    place = ".".join(str(part)[:50] for part in fault["loc"][1:])
    if fault["type"] == "json_invalid":
        message = f"The request is not JSON, at character {place}."
    elif fault["type"] == "extra_forbidden":
        message = f"A request has no field `{place}`."
    else:
        message = f"`{place}`: {fault['msg']}." if place else "The request needs a JSON object."
    return Refusal(400, message).response(request.scope["path"])


async def _refused(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    refusal = Refusal(error.status_code, f"{error.detail}. See /openapi.json.", error.headers)
    return refusal.response(request.scope["path"])


def application(engine: Engine, keys: Keys) -> FastAPI:
    agent, dispatcher = engine.services.blueprint.definition.name, Dispatcher(engine)
    app = FastAPI(
        title=f"Handrail: {agent}",
        version=version("handrail"),
        lifespan=dispatcher.running,
        # Both would load scripts from a CDN.
        docs_url=None,
        redoc_url=None,
        # Its spans would carry paths, and its logs the input.
        telemetry={"tracing": False, "metrics": False, "logs": False, "operation_spans": False},
        redirect_slashes=False,
        exception_handlers={RequestValidationError: _invalid, HTTPException: _refused},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.dispatcher, app.state.keys = dispatcher, keys
    # The gate checks the key. This only describes it.
    bearer = [Security(HTTPBearer(auto_error=False))]
    for router in (customers.router, operators.router):
        app.include_router(router, dependencies=bearer, responses={"4XX": {"model": bodies.Error}})
    refused = {"description": "An error in OpenAI's form"}
    app.include_router(completions.router, dependencies=bearer, responses={"4XX": refused})
    app.state.widget = widget.Files.of(engine.services.blueprint)
    app.include_router(widget.router)

    @app.get("/health")
    def health() -> dict[str, Any]:
        """503 while the store cannot be reached. A failing model shows under `model`."""
        try:
            engine.store.read("health")
        except StoreError:
            raise Refusal(503, "The store cannot be reached.") from None
        model = engine.services.model
        # Turns go on without the model, so its failure must not take the worker out of service.
        return {"status": "ok"} | ({"model": asdict(model.health)} if model else {})

    @app.get("/", include_in_schema=False)
    async def console() -> FileResponse:
        return FileResponse(CONSOLE / "index.html")

    app.mount("/console", StaticFiles(directory=CONSOLE))
    outline = digest(views.outline(engine.services.blueprint))
    app.add_middleware(Gate, keys=keys, agent=agent, outline=outline)
    if keys.api:
        # No cookie is ever honoured, so a page can do only what its own token allows.
        app.add_middleware(
            CORSMiddleware,
            allow_origins=["*"],
            allow_methods=["GET", "POST"],
            allow_headers=["*"],
            expose_headers=["Retry-After", "X-Conversation-Id"],
        )
    return app
