"""For orchestrators and Prometheus."""

from http import HTTPStatus

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from memstream.models.turns import DEFAULT_TENANT
from memstream.store import database
from memstream_services.api.callers import Reading
from memstream_services.api.problems import ProblemError

router = APIRouter(tags=["Probes"])


@router.get("/healthz")
async def health() -> dict[str, str]:
    """The process answers."""
    return {"status": "ok"}


@router.get("/readyz")
async def readiness(request: Request) -> dict[str, str]:
    """Postgres answers. Redis is not asked, since context is served without it."""
    await database.ping(request.app.state.service.parts.pool)
    return {"status": "ok"}


@router.get("/metrics", response_class=Response)
async def metrics(caller: Reading) -> Response:
    """They cover all tenants. MEMSTREAM_METRICS_PORT serves them with no key."""
    if caller.tenant != DEFAULT_TENANT:
        raise ProblemError(HTTPStatus.FORBIDDEN, "Metrics cover all tenants, so they need a key of the default one.")
    await caller.service.gauges.refresh()
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)
