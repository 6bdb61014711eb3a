"""The console: static files that call the public routes."""

from importlib.resources import files
from pathlib import PurePath

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from memstream.store.users import NotFoundError

router = APIRouter()

_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_FILES = {one.name: one for one in files(__name__).iterdir() if PurePath(one.name).suffix in _TYPES}
_HEADERS = {
    # Should a memory's text ever reach the page as markup, it can still run and load nothing.
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


@router.get("/")
@router.get("/ui/")
async def to_console() -> Response:
    return RedirectResponse("/ui")


@router.get("/ui")
async def page() -> Response:
    return await asset("index.html")


@router.get("/ui/{name}")
async def asset(name: str) -> Response:
    if name not in _FILES:
        raise NotFoundError("no such file")
    return Response(_FILES[name].read_bytes(), headers=_HEADERS, media_type=_TYPES[PurePath(name).suffix])
