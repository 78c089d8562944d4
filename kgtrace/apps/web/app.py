"""The page's routes. They are async, so all run on one loop and no two change the shared indexes at once."""

import secrets
from collections import OrderedDict
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import ConfigDict
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp

from kgtrace.agents.conversation import LONGEST_QUESTION, Conversation
from kgtrace.api.chat_service import Service
from kgtrace.api.demo.chat import DEMO_NOTICE, DEMO_PATIENT
from kgtrace.apps.web.guard import Guard
from kgtrace.apps.web.patients import Directory, Listing, Risks, Timeline, risks_of, timeline_of
from kgtrace.apps.web.runs import Filters, RunIndex, Shown
from kgtrace.apps.web.suggestions import Suggestions
from kgtrace.cohort.cohort import Code
from kgtrace.errors import KgtraceError
from kgtrace.evidence.answers import Answer
from kgtrace.schema import Frozen
from kgtrace.tools.resources import TYPED

MOST_CONVERSATIONS = 500
Offset = Annotated[int, Query(ge=0, lt=2**31)]


class _Body(Frozen):
    # Built late, a model makes FastAPI print warnings at its first request.
    model_config = ConfigDict(defer_build=False)


class RisksAsked(_Body):
    patient: str
    without: list[Code] = []
    target: str | None = None


class Question(_Body):
    """`disease` is that of a risk which has been selected since the patient's last question."""

    question: str
    patient: str | None = None
    disease: str | None = None


def make_app(service: Service | None, run: RunIndex | None, token: str) -> ASGIApp:
    app = FastAPI(openapi_url=None)
    setup = service.setup if service else None

    @app.get("/api/about")
    async def about() -> dict[str, object]:
        is_demo = bool(setup and setup.is_demo)
        return {
            "chat": setup is not None,
            "cohort": bool(setup and setup.resources.cohort),
            "model": setup and setup.model,
            "run": run and run.name,
            "notice": DEMO_NOTICE if is_demo else None,
            "patient": DEMO_PATIENT if is_demo else None,
            "typed": TYPED,
            "longest_question": LONGEST_QUESTION,
        }

    @app.exception_handler(KgtraceError)
    @app.exception_handler(OSError)
    @app.exception_handler(HTTPException)
    @app.exception_handler(RequestValidationError)
    async def refuse(request: Request, error: Exception) -> JSONResponse:
        if isinstance(error, RequestValidationError):
            fault = error.errors()[0]
            return JSONResponse({"error": f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}."}, 422)
        if isinstance(error, HTTPException):
            return JSONResponse({"error": error.detail}, error.status_code)
        return JSONResponse({"error": str(error)}, 400)

    for routes in (*([_of_patients(service), _of_chat(service)] if service else []), *([_of_run(run)] if run else [])):
        app.include_router(routes, prefix="/api")
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return Guard(app, token)


def _of_patients(service: Service) -> APIRouter:
    routes, resources = APIRouter(), service.setup.resources
    directory = Directory(resources)

    @routes.get("/patients")
    async def patients(search: Annotated[str, Query(max_length=200)] = "", offset: Offset = 0) -> Listing:
        return directory.search(search, offset)

    @routes.get("/timeline")
    async def timeline(patient: str) -> Timeline:
        return timeline_of(resources, resources.patient(patient))

    @routes.post("/risks")
    async def risks(asked: RisksAsked) -> Risks:
        return await risks_of(resources, resources.patient(asked.patient), set(asked.without), asked.target)

    return routes


def _of_chat(service: Service) -> APIRouter:
    routes, suggestions = APIRouter(), Suggestions(service.setup.resources)
    conversations: OrderedDict[str, Conversation] = OrderedDict()

    @routes.post("/conversations")
    async def start() -> dict[str, str]:
        name = secrets.token_urlsafe(16)
        conversations[name] = service.converse()
        if len(conversations) > MOST_CONVERSATIONS:
            conversations.popitem(last=False)
        return {"id": name}

    @routes.post("/conversations/{name}")
    async def ask(name: str, asked: Question) -> Answer:
        if name not in conversations:
            raise HTTPException(404, "That conversation has ended. Ask again to start a new one.")
        conversations.move_to_end(name)
        return await conversations[name].ask_about(asked.patient, asked.question, asked.disease)

    @routes.post("/suggestions")
    async def suggest(asked: Question) -> list[str]:
        return suggestions.after(asked.question[:LONGEST_QUESTION], asked.disease)

    return routes


def _of_run(run: RunIndex) -> APIRouter:
    routes = APIRouter()

    @routes.get("/traces")
    async def traces(filters: Annotated[Filters, Depends()]) -> dict[str, object]:
        return run.search(filters)

    @routes.get("/trace")
    async def trace(patient_id: str, visit_id: str, target: str) -> Shown:
        return run.show(patient_id, visit_id, target)

    return routes
