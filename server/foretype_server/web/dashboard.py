"""The page's files, and the two requests that it makes."""

import json
from functools import partial
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from foretype_models.experts.context import Query
from foretype_models.languages.registry import DEFAULT_LANGUAGE
from foretype_server.lsp.connection import Json, log_fault
from foretype_server.lsp.scheduler import Job
from foretype_server.web.editors import Editors
from foretype_server.web.worker import Worker

PAGE_FILES = {
    "/": ("index.html", "text/html"),
    "/icon.svg": ("icon.svg", "image/svg+xml"),
    "/page.css": ("page.css", "text/css"),
    **{
        f"/{name}.js": (f"{name}.js", "text/javascript")
        for name in ("main", "elements", "service", "figures", "chart", "trial")
    },
}
_MOST_TRIAL_BYTES = 100_000
_MOST_WAITING = 8
_LISTED = 8


class Dashboard:
    def __init__(self, worker: Worker, editors: Editors) -> None:
        self._worker, self._editors = worker, editors

    def routes(self) -> list[Route]:
        folder = Path(__file__).with_name("page")
        files = [
            Route(path, Response((folder / name).read_bytes(), media_type=kind), methods=["GET"])
            for path, (name, kind) in PAGE_FILES.items()
        ]
        return [*files, Route("/api/status", self._status), Route("/api/try", self._try, methods=["POST"])]

    async def _status(self, request: Request) -> Response:
        return await self._answer(self._describe)

    async def _try(self, request: Request) -> Response:
        match await _body_of(request):
            case {"before": str(before), "after": str(after), "project": str() | None as root}:
                return await self._answer(partial(self._explain, root, before, after))
        raise HTTPException(400, "Send an object with the texts `before` and `after`, and `project` or null.")

    async def _answer(self, job: Job) -> Response:
        if self._worker.connection.jobs_waiting >= _MOST_WAITING:
            raise HTTPException(503, "The service is busy.")
        try:
            # Escaped to ASCII, since a path may hold bytes that are no text.
            return Response(json.dumps(await self._worker.run(job)), media_type="application/json")
        except HTTPException:
            raise
        except Exception as error:
            log_fault("the page's request", error)
            raise HTTPException(500, "That failed: see the service's log.") from None

    def _describe(self) -> Json:
        pool, projects = self._worker.shared.pool, []
        for project, learns in pool.learns.items():
            status = project.status()
            project_json = {"root": str(project.root), "editors": len(pool.holders(project))}
            projects.append(project_json | {"progress": status.progress} | status.to_json(paused=not learns))
        models = [it.status.line() for it in self._worker.shared.pretrained.hosts.values()]
        described = {"editors": self._editors.count, "projects": projects, "models": models}
        return described | self._worker.metrics.report()

    def _explain(self, root: str | None, before: str, after: str) -> Json:
        shared, session = self._worker.shared, self._worker.session
        predictor, snapshot = session.predictor, session.workspace.locate(None)[1]
        if root is not None:
            project = next((it for it in shared.pool.learns if str(it.root) == root), None)
            if project is None:
                raise HTTPException(404, "No editor has that project open just now.")
            predictor, snapshot = shared.pool.holders(project)[0].resources.predictor, project.snapshot
        found = predictor.explain(
            Query(before + after, len(before), "", snapshot, language=DEFAULT_LANGUAGE), _LISTED
        )
        items = [
            {"word": it.word, "detail": it.detail, "probability": it.confidence, "shares": shares.tolist()}
            for it, shares in found or ()
        ]
        experts = [{"name": it.name, "description": it.description} for it in predictor.mixer.layout.experts]
        return {"inCode": found is not None, "experts": experts, "items": items}


async def _body_of(request: Request) -> object:
    body = b""
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > _MOST_TRIAL_BYTES:
                raise HTTPException(413, f"The text is over {_MOST_TRIAL_BYTES // 1000} kB.")
        return json.loads(body)
    except (ValueError, RecursionError, ClientDisconnect):
        return None
