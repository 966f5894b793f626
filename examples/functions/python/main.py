def main(event: dict, context: object) -> dict:
    return {"hello": event["query"].get("name", "world")}
