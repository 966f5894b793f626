"""A list of notes, kept in memory. `uvicorn main:app` runs it at home."""

import asyncio
import hashlib
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import Body, FastAPI, Form, HTTPException, Request, UploadFile
from fastapi.responses import HTMLResponse, RedirectResponse, StreamingResponse
from pydantic import BaseModel

PAGE = """<!doctype html>
<html lang="en">
  <title>Notes</title>
  <form method="post" action="notes">
    <label>A new note <input name="text" required /></label>
    <button type="submit">Add</button>
  </form>
</html>"""


class Note(BaseModel):
    id: int
    text: str


app = FastAPI(title="Notes")
notes: dict[int, Note] = {}
listeners: set[asyncio.Queue[Note]] = set()


def add_note(text: str) -> Note:
    note = Note(id=len(notes) + 1, text=text)
    notes[note.id] = note
    for listener in listeners:
        listener.put_nowait(note)
    return note


@app.get("/", response_class=HTMLResponse)
async def page() -> str:
    return PAGE


@app.post("/notes")
async def submit_note(request: Request, text: Annotated[str, Form()]) -> RedirectResponse:
    return RedirectResponse(request.url_for("read_note", note_id=add_note(text).id), 303)


@app.post("/api/notes", status_code=201)
async def create_note(request: Request, text: Annotated[str, Body(embed=True)]) -> dict[str, object]:
    note = add_note(text)
    return {**note.model_dump(), "link": request.url_for("read_note", note_id=note.id).path}


@app.get("/api/notes/{note_id}")
async def read_note(note_id: int) -> Note:
    if note_id not in notes:
        raise HTTPException(404, "There is no such note.")
    return notes[note_id]


@app.post("/api/files/checksum")
async def checksum(file: UploadFile) -> dict[str, str | None]:
    return {"name": file.filename, "sha256": hashlib.sha256(await file.read()).hexdigest()}


@app.get("/api/events")
async def events() -> StreamingResponse:
    async def stream() -> AsyncIterator[str]:
        listener: asyncio.Queue[Note] = asyncio.Queue()
        listeners.add(listener)
        try:
            yield ": listening\n\n"
            while True:
                yield f"data: {(await listener.get()).model_dump_json()}\n\n"
        finally:
            listeners.remove(listener)

    return StreamingResponse(stream(), media_type="text/event-stream")
