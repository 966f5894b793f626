import time

from fastapi import FastAPI

app = FastAPI()


@app.get("/items/{item_id}")
async def item(item_id: int) -> dict:
    return {"id": item_id}


@app.get("/cpu")
async def cpu() -> int:
    return time.process_time_ns() // 1000
